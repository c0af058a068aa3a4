#include "sources.h"

#include "array.h"
#include "conditions.h"
#include "os_file.h"
#include "os_path.h"
#include "text.h"

#define SHORT "memory ran short"
#define IN_DOUBT "it is not certain which header a macro names in an #include of its program"

enum {
    MOST_FILES = 4096,
    LARGEST_HEADER = 64 * 1024 * 1024,
    DEEPEST_INCLUDE = 64,
    MOST_DIRECTIVES = 4 * 1000 * 1000,
};

/* Takes over the text. Returns the file's index, or 0 if it cannot be added. */
static size_t add_file(struct sources *sources, const char *origin, char *text, size_t size)
{
    struct sources_file **files = array_grow(sources->files, sources->count, sizeof(void *));
    struct sources_file *file = heap_zeroed(1, sizeof *file);
    char *origin_copy = text_copy(origin);

    if (files)
        sources->files = files;
    if (!files || !file || !origin_copy || !text || sources->count == MOST_FILES) {
        free(file);
        free(origin_copy);
        free(text);
        sources->refusal = "a header of its program cannot be read, or there are too many";
        return 0;
    }
    *file = (struct sources_file){.origin = origin_copy, .text = text, .size = size};
    files[sources->count] = file;
    return sources->count++;
}

/* `text` is NULL for a file on the disk. */
static size_t index_of(struct sources *sources, const char *origin, const char *text)
{
    struct cause cause;
    size_t size = 0;

    for (size_t i = 1; i < sources->count; i++) {
        if (strcmp(sources->files[i]->origin, origin) == 0)
            return i;
    }
    if (text)
        return add_file(sources, origin, text_copy(text), strlen(text));

    char *contents = os_file_read(origin, LARGEST_HEADER, &size, &cause);
    return add_file(sources, origin, contents, size);
}

static size_t look_at(struct sources *sources, const char *path)
{
    if (os_file_kind(path) != OS_FILE_REGULAR)
        return 0;

    char *real = os_path_resolve(path);
    size_t index = 0;
    if (real)
        index = index_of(sources, real, NULL);
    free(real);
    return index;
}

static size_t look_in(struct sources *sources, struct span folder, const char *name)
{
    char *start = text_copy_bytes(folder.start, folder.length);
    char *path = NULL;
    size_t index = 0;

    if (start)
        path = text_join(start, "/", name);
    if (path)
        index = look_at(sources, path);
    else
        sources->refusal = SHORT;
    free(start);
    free(path);
    return index;
}

static size_t look_among_given(struct sources *sources, struct span folder, const char *name)
{
    for (size_t i = 0; i < sources->build->header_count; i++) {
        const struct sources_header *given = &sources->build->headers[i];
        bool is_beside = strncmp(given->name, folder.start, folder.length) == 0 &&
                         strcmp(given->name + folder.length, name) == 0;

        if (is_beside || strcmp(given->name, name) == 0)
            return index_of(sources, given->name, given->text);
    }
    return 0;
}

static size_t search(struct sources *sources, const struct sources_file *user, const char *name,
                     bool is_quoted)
{
    struct span folder = {user->origin, (size_t)(os_path_name(user->origin) - user->origin)};
    const char *options = sources->build->options;
    size_t index = 0;

    if (name[0] && (name[0] == '/' || name[1] == ':'))
        return look_at(sources, name);
    if (is_quoted && folder.length)
        index = look_in(sources, folder, name);
    if (!index)
        index = look_among_given(sources, folder, name);
    for (struct span option; !index && directives_next_option(&options, &option, &folder);) {
        if (folder.length)
            index = look_in(sources, folder, name);
    }
    if (!index)
        index = look_at(sources, name);
    return index;
}

/* `written` has its quotes or brackets. One that is not found may be the compiler's own, or lie in
 * a branch that is not taken. */
static size_t find_header(struct sources *sources, const struct sources_file *user,
                          struct span written)
{
    char *name = text_copy_bytes(written.start + 1, written.length - 2);
    size_t index = 0;

    if (name)
        index = search(sources, user, name, *written.start == '"');
    else
        sources->refusal = SHORT;
    free(name);
    return index;
}

/* Returns whether a macro gives the name of any. */
static bool find_named_headers(struct sources *sources, struct sources_file *file)
{
    const char *at = file->text;
    bool has_computed = false;
    struct span written;

    if (strstr(file->text, "__has_include"))
        sources->refusal = "its program uses __has_include";
    for (enum directive found; (found = directives_next(&at, &written));) {
        size_t *includes = array_grow(file->includes, file->include_count, sizeof *includes);
        size_t index = 0;

        if (!includes) {
            sources->refusal = SHORT;
            break;
        }
        if (found == DIRECTIVE_NAMED)
            index = find_header(sources, file, written);
        else
            has_computed = true;
        file->includes = includes;
        includes[file->include_count++] = index;
    }
    return has_computed;
}

/* Goes through the directives in the compiler's order, to learn the names that macros give. */
struct walk {
    struct sources *sources;
    size_t searched; /* the files before this one have their named headers */
    struct macros macros;
    size_t directives;
    size_t depth;
    struct place {
        struct sources_file *file;
        const char *at;
        size_t include; /* the number of the next one */
    } places[DEEPEST_INCLUDE];
    struct conditions conditions;
};

static bool search_new_files(struct walk *walk)
{
    struct sources *sources = walk->sources;
    bool has_computed = false;

    while (walk->searched < sources->count)
        has_computed |= find_named_headers(sources, sources->files[walk->searched++]);
    return has_computed;
}

/* In a branch that may not be taken, what names no header shows that it was not. */
static void find_computed_header(struct walk *walk, const struct sources_file *user,
                                 struct span written, size_t *index)
{
    char *expanded = macros_expand(&walk->macros, written, MACROS_MAYBE);
    const char *at = expanded;
    size_t found = 0;

    if (expanded && directives_read_name(&at, &written) == DIRECTIVE_NAMED)
        found = find_header(walk->sources, user, written);

    bool is_missing = !found && conditions_truth(&walk->conditions) == MACROS_YES;
    bool has_changed = found && *index && *index != found;
    if (!expanded || is_missing || has_changed)
        walk->sources->refusal = IN_DOUBT;
    if (found)
        *index = found;
    free(expanded);
    search_new_files(walk);
}

static void enter(struct walk *walk, struct sources_file *file)
{
    for (size_t i = 0; i < walk->depth; i++) {
        if (walk->places[i].file == file)
            return;
    }
    if (walk->depth == DEEPEST_INCLUDE)
        walk->sources->refusal = IN_DOUBT;
    else
        walk->places[walk->depth++] = (struct place){.file = file, .at = file->text};
}

static void follow_include(struct walk *walk, struct place *place)
{
    struct span written;
    enum directive found = directives_read_name(&place->at, &written);

    if (found == DIRECTIVE_NONE)
        return;

    size_t *index = &place->file->includes[place->include++];
    if (conditions_truth(&walk->conditions) == MACROS_NO)
        return;
    if (found == DIRECTIVE_COMPUTED)
        find_computed_header(walk, place->file, written, index);
    if (*index)
        enter(walk, walk->sources->files[*index]);
}

static void take_step(struct walk *walk)
{
    struct place *place = &walk->places[walk->depth - 1];
    struct span word;

    if (!directives_next_any(&place->at, &word)) {
        walk->depth--;
        return;
    }
    if (span_is(word, "include")) {
        follow_include(walk, place);
        return;
    }

    struct span rest = directives_rest_of_line(&place->at);
    if (span_is(word, "define"))
        macros_define(&walk->macros, rest, conditions_truth(&walk->conditions));
    else if (span_is(word, "undef"))
        macros_undefine(&walk->macros, rest, conditions_truth(&walk->conditions));
    else if (!conditions_follow(&walk->conditions, &walk->macros, word, rest))
        walk->sources->refusal = IN_DOUBT;
}

static void find_computed_headers(struct walk *walk)
{
    struct sources *sources = walk->sources;

    macros_take_options(&walk->macros, sources->build->options);
    enter(walk, sources->files[0]);
    while (walk->depth && !sources->refusal) {
        take_step(walk);
        if (++walk->directives == MOST_DIRECTIVES || walk->macros.has_failed)
            sources->refusal = IN_DOUBT;
    }
    macros_free(&walk->macros);
}

void sources_gather(struct sources *sources, const char *text, const struct sources_build *build)
{
    struct walk walk = {.sources = sources};
    const char *options = build->options;

    *sources = (struct sources){.build = build};
    for (struct span option, folder; directives_next_option(&options, &option, &folder);) {
        if (text_starts_with(option.start, "-include") ||
            text_starts_with(option.start, "-isystem"))
            sources->refusal = "its program's options name headers other than through -I";
    }
    add_file(sources, "", text_copy(text), strlen(text));
    if (search_new_files(&walk))
        find_computed_headers(&walk);
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->files[i]->origin);
        free(sources->files[i]->text);
        free(sources->files[i]->includes);
        free(sources->files[i]);
    }
    free(sources->files);
}
