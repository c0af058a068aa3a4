#include "report_command.h"

#include "common/console.h"
#include "common/json_lines.h"
#include "common/options.h"
#include "common/string_list.h"
#include "common/system.h"
#include "heap.h"
#include "os_file.h"
#include "tally.h"

#include <errno.h>

enum {
    MOST_COMPLAINTS = 10,
    TRACE_FORMAT = 1,
};

struct reader {
    struct lines lines;
    const char *path;
    unsigned long long damaged;
};

static void write_line(void *context, const char *line)
{
    (void)context;
    say("%s", line);
}

static const struct sheet screen = {write_line, NULL};

static void skip_damaged(struct reader *reader)
{
    if (++reader->damaged <= MOST_COMPLAINTS)
        complain(0, "%s:%llu: skipped a damaged line", reader->path, reader->lines.number);
}

static int read_records(struct reader *reader, struct tally *tally, struct json *document)
{
    uint64_t records = tally->records, version;
    size_t length;

    for (const char *line; (line = lines_next(&reader->lines, &length));) {
        if (!length)
            continue;

        struct json_value record = json_parse(document, line, length);
        if (json_number(json_member(record, "format"), &version) && version > TRACE_FORMAT)
            return complain(EXIT_PROBLEMS, "%s has format %llu, which needs a newer clshim",
                            reader->path, (unsigned long long)version);
        if (!tally_add(tally, record, &screen))
            skip_damaged(reader);
    }
    if (ferror(reader->lines.file))
        return complain(EXIT_PROBLEMS, "cannot read %s: %s", reader->path, strerror(errno));
    if (tally->records == records)
        return complain(EXIT_PROBLEMS,
                        "%s holds no JSON trace. Make one with CLSHIM_TRACE_FORMAT=json",
                        reader->path);
    if (reader->damaged > MOST_COMPLAINTS)
        complain(0, "%s: skipped %llu damaged lines in all", reader->path, reader->damaged);
    return 0;
}

static int read_trace(const char *path, struct tally *tally)
{
    static struct reader reader;
    struct json document = {0};
    FILE *file = system_open(path, "rb");

    if (!file)
        return complain(EXIT_PROBLEMS, "cannot read %s: %s", path, strerror(errno));
    reader = (struct reader){.lines.file = file, .path = path};

    int status = read_records(&reader, tally, &document);
    json_free(&document);
    (void)fclose(file);
    return status;
}

/* Until a trace's first rotation there is no FILE.1, but a script names it all the same. */
static bool is_rotation_to_come(const struct strings *paths, const char *path)
{
    if (!text_ends_with(path, ".1") || os_file_kind(path) != OS_FILE_MISSING)
        return false;
    return strings_have(paths, format("%.*s", (int)(strlen(path) - strlen(".1")), path));
}

int command_report(char **args)
{
    static const struct option_spec none[] = {{0}};
    static struct tally tally;
    struct options options = {.specs = none, .rest = args};
    struct strings paths = {0};

    while (options_next(&options)) {
        if (!options.is_operand)
            return options_refuse(&options);
        strings_add(&paths, *options.word);
    }
    if (!paths.count)
        return usage_error("report needs the file of a JSON trace");
    for (size_t i = 0; i < paths.count; i++) {
        if (is_rotation_to_come(&paths, paths.items[i]))
            continue;

        int status = read_trace(paths.items[i], &tally);
        if (status)
            return status;
    }
    tally_write(&tally, &screen);
    if (heap_has_failed())
        return complain(EXIT_PROBLEMS, "memory ran short, so records are missing");
    return 0;
}
