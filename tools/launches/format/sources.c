#include "sources.h"

#include "directives.h"
#include "heap.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    PATH_ROOM = 4200,
    LINE_ROOM = 64, /* for a directive, beside its path */
};

static void add_quoted_path(struct text *text, const char *path)
{
    for (; *path; path++) {
        if (*path == '\\')
            text_add_char(text, '/');
        else if (*path == '"' || (unsigned char)*path < ' ')
            text_add_char(text, '_');
        else
            text_add_char(text, *path);
    }
}

static size_t count_includes(const char *source)
{
    struct span name;
    size_t count = 0;

    while (directives_next(&source, &name) != DIRECTIVE_NONE)
        count++;
    return count;
}

/* `name` has its quotes or brackets. */
static bool is_named(const struct unit_file *header, struct span name)
{
    size_t length = strlen(header->origin);

    if (name.length < 3 || length < name.length - 2)
        return false;

    const char *end = header->origin + length - (name.length - 2);
    if (memcmp(end, name.start + 1, name.length - 2) != 0)
        return false;
    return end == header->origin || end[-1] == '/' || end[-1] == '\\';
}

/* An edit may have added, removed or moved directives. The file's own headers come first. */
static size_t header_named(const struct unit *unit, const struct unit_file *file, struct span name)
{
    for (size_t i = 0; i < file->include_count; i++) {
        if (is_named(&unit->files[file->includes[i]], name))
            return file->includes[i];
    }
    for (size_t i = 1; i < unit->file_count; i++) {
        if (is_named(&unit->files[i], name))
            return i;
    }
    return 0;
}

static void add_with_includes(struct text *text, const struct unit *unit,
                              const struct unit_file *file, struct source source, const char *path)
{
    const bool has_same_count = count_includes(source.text) == file->include_count;
    const char *at = source.text, *done = source.text;
    struct span name = {0};

    if (text_starts_with(done, BYTE_ORDER_MARK))
        done += strlen(BYTE_ORDER_MARK);
    for (size_t i = 0; directives_next(&at, &name) != DIRECTIVE_NONE; i++) {
        size_t header = 0;

        if (source.is_edited)
            header = header_named(unit, file, name);
        if (!header && has_same_count)
            header = file->includes[i];
        if (!header || name.start < done)
            continue;
        text_add_bytes(text, done, (size_t)(name.start - done));
        text_add_char(text, '"');
        add_quoted_path(text, path);
        text_add_format(text, "%zu.h\"", header);
        done = name.start + name.length;
    }
    text_add(text, done);
}

static const char *rewrite(const struct archive *archive, const struct unit *unit, size_t index,
                           const char *path, const char *ending, char **result)
{
    const struct unit_file *file = &unit->files[index];
    struct source source;
    const char *fault = archive_read_source(archive, file->name, &source);

    *result = NULL;
    if (fault)
        return fault;

    size_t room = strlen(source.text) + strlen(ending) + strlen(file->origin) + LINE_ROOM +
                  count_includes(source.text) * (strlen(path) + LINE_ROOM);
    struct text text = {heap_get(room + 1), 0, room};
    if (!text.data) {
        free(source.text);
        return "memory ran short";
    }
    if (*file->origin) {
        text_add(&text, "#line 1 \"");
        add_quoted_path(&text, file->origin);
        text_add(&text, "\"\n");
    }
    add_with_includes(&text, unit, file, source, path);
    text_add(&text, ending);
    text_string(&text);
    free(source.text);
    *result = text.data;
    return NULL;
}

static const char *write_header(const char *start, size_t index, const char *header)
{
    static struct cause cause;
    char path[PATH_ROOM];
    struct text text = TEXT_IN(path);

    text_add_format(&text, "%s%zu.h", start, index);
    if (os_file_create(text_string(&text), (struct os_bytes){"", 0},
                       (struct os_bytes){header, strlen(header)}, &cause) == OS_NOT_MADE)
        return cause.text;
    return NULL;
}

const char *sources_unpack(const struct archive *archive, const struct unit *unit,
                           struct sources_place place, const char *ending, char **source)
{
    for (size_t i = 1; i < unit->file_count; i++) {
        char *header;
        const char *fault = rewrite(archive, unit, i, place.included_as, "", &header);

        if (header)
            fault = write_header(place.path, i, header);
        free(header);
        if (fault)
            return fault;
    }
    return rewrite(archive, unit, 0, place.included_as, ending, source);
}

void sources_add_options(struct text *text, const struct unit *unit, const char *unwanted)
{
    struct span option, folder;

    for (const char *at = unit->options; directives_next_option(&at, &option, &folder);) {
        if (folder.start || (unwanted && span_is(option, unwanted)))
            continue;
        text_add_bytes(text, option.start, option.length);
        text_add_char(text, ' ');
    }
}
