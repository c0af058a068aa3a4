#include "recipe.h"

#include "folder.h"
#include "heap.h"

#define SHORT "memory ran short"

struct recipe_file {
    struct recipe_file *next;
    enum store_kind kind;
    struct store_name name;
    size_t size;
    char data[];
};

static struct recipe *new_recipe(void)
{
    struct recipe *recipe = heap_zeroed(1, sizeof *recipe);

    if (recipe)
        recipe->references = 1;
    return recipe;
}

static void add_file(struct recipe *recipe, enum store_kind kind, struct store_name name,
                     struct os_bytes contents)
{
    struct recipe_file *file = heap_get(sizeof *file + contents.size);

    if (!file) {
        recipe->refusal = SHORT;
        return;
    }
    file->next = recipe->files;
    file->kind = kind;
    file->name = name;
    file->size = contents.size;
    memcpy(file->data, contents.data, contents.size);
    recipe->files = file;
}

static void note_units(struct recipe *recipe)
{
    if (recipe->units.has_failed)
        recipe->refusal = SHORT;
    else
        recipe->identity = text_hash(0, recipe->units.data, recipe->units.length);
}

static void begin_unit(struct recipe *recipe, const char *kind, const char *options)
{
    json_out_object(&recipe->units, NULL);
    json_out_text(&recipe->units, "kind", kind);
    json_out_text(&recipe->units, "options", options);
    json_out_list(&recipe->units, "files");
}

static void add_to_unit(struct recipe *recipe, enum store_kind kind,
                        const struct sources_file *file)
{
    struct store_name name = store_name_of(kind, file->text, file->size);
    struct json_out *out = &recipe->units;

    add_file(recipe, kind, name, (struct os_bytes){file->text, file->size});
    json_out_object(out, NULL);
    json_out_text(out, "name", file->origin);
    json_out_text(out, "file", name.text);
    json_out_sizes(out, "includes", file->includes, file->include_count);
    json_out_object_end(out);
}

static void end_unit(struct recipe *recipe)
{
    json_out_list_end(&recipe->units);
    json_out_object_end(&recipe->units);
    note_units(recipe);
}

struct recipe *recipe_of_source(const char *text, const struct sources_build *build)
{
    struct recipe *recipe = new_recipe();
    struct sources sources;

    if (!recipe)
        return NULL;
    sources_gather(&sources, text, build);
    recipe->refusal = sources.refusal;
    begin_unit(recipe, "source", build->options);
    for (size_t i = 0; i < sources.count; i++)
        add_to_unit(recipe, STORE_SOURCE, sources.files[i]);
    end_unit(recipe);
    sources_free(&sources);
    return recipe;
}

struct recipe *recipe_of_code(const char *kind, struct os_bytes code, const char *options)
{
    struct recipe *recipe = new_recipe();
    struct sources_file file = {
        .origin = (char[]){""}, .text = (char *)code.data, .size = code.size};

    if (!recipe)
        return NULL;
    begin_unit(recipe, kind, options);
    add_to_unit(recipe, STORE_DATA, &file);
    end_unit(recipe);
    return recipe;
}

struct recipe *recipe_of_link(const char *options)
{
    struct recipe *recipe = new_recipe();

    if (!recipe)
        return NULL;
    recipe->link_options = text_copy(options);
    if (!recipe->link_options)
        recipe->refusal = SHORT;
    return recipe;
}

void recipe_add_part(struct recipe *recipe, const struct recipe *part)
{
    if (!part) {
        recipe->refusal = "a part of its program cannot be captured";
        return;
    }
    if (part->refusal) {
        recipe->refusal = part->refusal;
        return;
    }
    json_out_raw(&recipe->units, NULL, part->units.data);
    for (const struct recipe_file *file = part->files; file; file = file->next)
        add_file(recipe, file->kind, file->name, (struct os_bytes){file->data, file->size});
    note_units(recipe);
}

struct recipe *recipe_retain(struct recipe *recipe)
{
    if (recipe)
        recipe->references++;
    return recipe;
}

void recipe_release(struct recipe *recipe)
{
    if (!recipe || --recipe->references)
        return;
    while (recipe->files) {
        struct recipe_file *file = recipe->files;

        recipe->files = file->next;
        free(file);
    }
    free(recipe->units.data);
    free(recipe->link_options);
    free(recipe);
}

const char *recipe_store(struct recipe *recipe)
{
    if (recipe->is_stored)
        return NULL;
    for (const struct recipe_file *file = recipe->files; file; file = file->next) {
        const char *reason =
            folder_put(file->kind, &file->name, (struct os_bytes){file->data, file->size});

        if (reason)
            return reason;
    }
    recipe->is_stored = true;
    return NULL;
}

void recipe_describe(const struct recipe *recipe, struct json_out *out)
{
    if (recipe->link_options)
        json_out_text(out, "link_options", recipe->link_options);
    json_out_list(out, "units");
    json_out_raw(out, NULL, recipe->units.data);
    json_out_list_end(out);
}
