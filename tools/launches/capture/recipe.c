#include "recipe.h"

#include "heap.h"
#include "launches/format/directives.h"
#include "os_file.h"
#include "os_path.h"

#define SHORT "memory ran short"

enum {
    MOST_FILES = 4096,
    LARGEST_HEADER = 64 * 1024 * 1024,
};

/* One source, whose files are those from `first` on. */
struct unit {
    struct recipe *recipe;
    struct recipe_file *first;
    const char *options;
    const struct recipe_header *headers;
    size_t header_count;
};

static struct recipe_file *add_file(struct recipe *recipe, enum store_kind kind, const char *origin,
                                    struct os_bytes contents)
{
    struct recipe_file *file = heap_zeroed(1, sizeof *file), **link = &recipe->files;
    char *data = heap_zeroed(contents.size + 1, 1), *origin_copy = text_copy(origin);

    if (!file || !data || !origin_copy) {
        free(file);
        free(data);
        free(origin_copy);
        recipe->refusal = SHORT;
        return NULL;
    }
    memcpy(data, contents.data, contents.size);
    *file = (struct recipe_file){
        .kind = kind,
        .name = store_name_of(kind, data, contents.size),
        .origin = origin_copy,
        .data = data,
        .size = contents.size,
    };
    while (*link)
        link = &(*link)->next;
    return *link = file;
}

/* The header's number within the unit, which is 0 if it cannot be had. `text` is NULL for a file.
 */
static size_t number_of(struct unit *unit, const char *origin, const char *text)
{
    struct cause cause;
    size_t number = 0, size = text ? strlen(text) : 0;

    for (const struct recipe_file *file = unit->first; file; file = file->next, number++) {
        if (number && strcmp(file->origin, origin) == 0)
            return number;
    }

    char *data = text ? NULL : os_file_read(origin, LARGEST_HEADER, &size, &cause);
    bool is_had =
        (text || data) && number < MOST_FILES &&
        add_file(unit->recipe, STORE_SOURCE, origin, (struct os_bytes){text ? text : data, size});
    free(data);
    if (!is_had && !unit->recipe->refusal)
        unit->recipe->refusal = "a header of its program cannot be read, or there are too many";
    return is_had ? number : 0;
}

/* `folder` is empty for a name that is taken as it stands. */
static size_t look_in(struct unit *unit, struct span folder, const char *name)
{
    char *start = text_copy_bytes(folder.start, folder.length);
    char *path = start ? text_join(start, folder.length ? "/" : "", name) : NULL;
    char *real = path && os_file_kind(path) == OS_FILE_REGULAR ? os_path_resolve(path) : NULL;
    size_t number = real ? number_of(unit, real, NULL) : 0;

    if (!path)
        unit->recipe->refusal = SHORT;
    free(start);
    free(path);
    free(real);
    return number;
}

/* One that is not found may be the compiler's own, or lie in a branch that is not taken. */
static size_t find_header(struct unit *unit, const struct recipe_file *user, const char *name,
                          bool is_quoted)
{
    const struct span as_it_stands = {"", 0};
    struct span option,
        folder = {user->origin, (size_t)(os_path_name(user->origin) - user->origin)};
    size_t number = 0;

    if (name[0] && (name[0] == '/' || name[1] == ':'))
        return look_in(unit, as_it_stands, name);
    if (is_quoted && folder.length)
        number = look_in(unit, folder, name);
    for (size_t i = 0; i < unit->header_count && !number; i++) {
        const char *given = unit->headers[i].name;
        bool is_beside = strncmp(given, folder.start, folder.length) == 0 &&
                         strcmp(given + folder.length, name) == 0;

        if (is_beside || strcmp(given, name) == 0)
            number = number_of(unit, given, unit->headers[i].text);
    }
    for (const char *at = unit->options;
         !number && directives_next_option(&at, &option, &folder);) {
        if (folder.start)
            number = look_in(unit, folder, name);
    }
    return number ? number : look_in(unit, as_it_stands, name);
}

static void describe_file(struct unit *unit, const struct recipe_file *file)
{
    struct json_out *out = &unit->recipe->units;
    const char *at = file->data;
    struct span written;

    if (file->kind == STORE_SOURCE && strstr(file->data, "__has_include"))
        unit->recipe->refusal = "its program uses __has_include";
    json_out_object(out, NULL);
    json_out_text(out, "name", file->origin);
    json_out_text(out, "file", file->name.text);
    json_out_list(out, "includes");
    for (enum directive found;
         file->kind == STORE_SOURCE && (found = directives_next(&at, &written));) {
        char *name = found == DIRECTIVE_NAMED
                         ? text_copy_bytes(written.start + 1, written.length - 2)
                         : NULL;

        if (name)
            json_out_number(out, NULL, find_header(unit, file, name, *written.start == '"'));
        else
            unit->recipe->refusal = found == DIRECTIVE_NAMED
                                        ? SHORT
                                        : "its program has an #include whose name a macro gives";
        free(name);
    }
    json_out_list_end(out);
    json_out_object_end(out);
}

/* Describing a file may add further ones. */
static void describe_unit(struct unit *unit, const char *kind)
{
    struct json_out *out = &unit->recipe->units;
    struct span option, folder;

    for (const char *at = unit->options; directives_next_option(&at, &option, &folder);) {
        if (text_starts_with(option.start, "-include") ||
            text_starts_with(option.start, "-isystem"))
            unit->recipe->refusal = "its program's options name headers other than through -I";
    }
    json_out_object(out, NULL);
    json_out_text(out, "kind", kind);
    json_out_text(out, "options", unit->options);
    json_out_list(out, "files");
    for (const struct recipe_file *file = unit->first; file; file = file->next)
        describe_file(unit, file);
    json_out_list_end(out);
    json_out_object_end(out);
    if (out->has_failed)
        unit->recipe->refusal = SHORT;
}

void recipe_add_source(struct recipe *recipe, const char *text, const char *options,
                       const struct recipe_header *headers, size_t header_count)
{
    struct unit unit = {
        .recipe = recipe,
        .first = add_file(recipe, STORE_SOURCE, "", (struct os_bytes){text, strlen(text)}),
        .options = options ? options : "",
        .headers = headers,
        .header_count = header_count,
    };

    describe_unit(&unit, "source");
}

void recipe_add_code(struct recipe *recipe, const char *kind, struct os_bytes code,
                     const char *options)
{
    struct unit unit = {
        .recipe = recipe,
        .first = add_file(recipe, STORE_DATA, "", code),
        .options = options ? options : "",
    };

    describe_unit(&unit, kind);
}

void recipe_add_recipe(struct recipe *recipe, const struct recipe *part)
{
    if (part->refusal || !part->units.length) {
        recipe->refusal = part->refusal ? part->refusal : "its program was not seen to be built";
        return;
    }
    json_out_raw(&recipe->units, NULL, part->units.data);
    for (const struct recipe_file *file = part->files; file; file = file->next)
        add_file(recipe, file->kind, file->origin, (struct os_bytes){file->data, file->size});
    if (recipe->units.has_failed)
        recipe->refusal = SHORT;
}

void recipe_free(struct recipe *recipe)
{
    while (recipe->files) {
        struct recipe_file *file = recipe->files;

        recipe->files = file->next;
        free(file->origin);
        free(file->data);
        free(file);
    }
    free(recipe->units.data);
    free(recipe->link_options);
    *recipe = (struct recipe){0};
}
