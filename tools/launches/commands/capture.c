#include "commands.h"

#include "common/console.h"
#include "record.h"
#include "selection.h"

enum {
    MOST_REASONS = 10
};

static const char *remark_on(const struct launch *launch)
{
    if (launch->not_captured)
        return format("%s was not captured: %s", launch->kernel, launch->not_captured);
    if (launch_has_unit(launch, UNIT_BINARY))
        return format("%s was made from a binary, and replays only on its own driver",
                      launch->kernel);
    return NULL;
}

/* Says each kernel and reason once. Returns how many were captured. */
static uint64_t list_uncaptured(const struct archive *archive)
{
    struct strings told = {0};
    uint64_t captured = 0;

    for (uint64_t place = 1; place <= archive->count; place++) {
        struct launch launch;
        const char *line = archive_read(archive, place, &launch);

        if (!line && !launch.not_captured)
            captured++;
        if (!line && told.count < MOST_REASONS)
            line = remark_on(&launch);
        if (line && told.count < MOST_REASONS && !strings_have(&told, line)) {
            strings_add(&told, format("%s", line));
            complain(0, "launch %llu: %s", (unsigned long long)launch.number, line);
        }
        launch_free(&launch);
    }
    return captured;
}

static void add_remark(struct text *text, uint64_t count, const char *words)
{
    if (count)
        text_add_format(text, "; %llu %s", (unsigned long long)count, words);
}

int command_capture(char **args)
{
    struct request request;
    struct archive archive;
    struct unexamined absent;
    struct ending ending;
    int status = request_read(&request, REQUEST_CAPTURE, args);

    if (status)
        return status;
    if (!request.output)
        return usage_error("capture needs --output and a new folder");

    const char *fault = record_program(&request, request.output, &ending);
    if (!fault)
        fault = selection_open(&request, request.output, &archive, &absent);
    if (fault)
        return complain(EXIT_PROBLEMS, "%s", fault);

    const uint64_t captured = list_uncaptured(&archive), chosen = archive.count + absent.no_room;
    char remarks[512];
    struct text text = TEXT_IN(remarks);
    add_remark(&text, absent.not_sampled, "more were outside the sample");
    add_remark(&text, absent.in_command_buffers, "more ran in command buffers, out of reach");
    if (ending.status)
        text_add_format(&text, "; the program %s", ending.words);
    complain(0, "%llu of %llu chosen launches are in %s%s", (unsigned long long)captured,
             (unsigned long long)chosen, request.output, text_string(&text));
    if (ending.status)
        return ending.status;
    if (!captured)
        return EXIT_PROBLEMS;
    return 0;
}
