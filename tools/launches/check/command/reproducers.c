#include "reproducers.h"

#include "common/console.h"
#include "common/json_reader.h"
#include "common/pool.h"
#include "common/scratch.h"
#include "launches/check/unset_memory.h"
#include "os_file.h"

enum {
    MOST_KEPT = 8,
    MOST_RANGES = 100000, /* any more count as set */
};

static const char *unset_list(const struct memory *memory)
{
    struct byte_ranges unset = unset_memory_before(scratch_folder(), memory);
    struct json_out out = {0};

    json_out_list(&out, NULL);
    for (size_t i = 0; i < unset.count && i < MOST_RANGES; i++) {
        const struct byte_range range = unset.items[i];

        json_out_sizes(&out, NULL, (size_t[]){range.from, range.to - range.from}, 2);
    }
    json_out_list_end(&out);
    byte_ranges_free(&unset);
    return must(out.data);
}

/* Copies the members of a piece of memory that a buffer has, with all that is unset in one list. */
static const char *settled_memory(struct json_value object, const struct memory *memory)
{
    static const char *const kinds[] = {[MEMORY_BUFFER] = "buffer", [MEMORY_SVM] = "svm"};
    struct json_out out = {0};
    size_t length;
    const char *source = json_source(object, &length);

    if (memory->kind == MEMORY_IMAGE)
        return must(text_copy_bytes(source, length));
    json_out_object(&out, NULL);
    json_out_text(&out, "kind", kinds[memory->kind]);
    json_out_number(&out, "size", memory->size);
    json_out_number(&out, "flags", memory->flags);
    json_out_text(&out, "before", memory->before);
    if (memory->after)
        json_out_text(&out, "after", memory->after);
    json_out_raw(&out, "unset", unset_list(memory));
    json_out_object_end(&out);
    return must(out.data);
}

static const char *settled_launch(char *text, size_t size, const struct launch *launch)
{
    struct json document = {0};
    struct json_value list = json_member(json_parse(&document, text, size), "memory");
    struct json_value item = json_first(list);
    struct json_out out = {0};
    size_t length;
    size_t start = (size_t)(json_source(list, &length) - text);

    json_out_list(&out, NULL);
    for (size_t i = 0; i < launch->memory_count; i++, item = json_next(item))
        json_out_raw(&out, NULL, settled_memory(item, &launch->memory[i]));
    json_out_list_end(&out);
    json_free(&document);
    text[start] = '\0';
    return must(text_join(text, must(out.data), text + start + length));
}

static bool refers_to_others(const struct launch *launch)
{
    for (size_t i = 0; i < launch->memory_count; i++) {
        if (launch->memory[i].left_by_count)
            return true;
    }
    return false;
}

/* The launches that left bytes unset for this one are not kept, so its file must say which. */
static const char *settle_unset(const char *folder)
{
    static struct cause cause;
    const struct store_name name = store_name_of_launch(1);
    struct launch launch;
    size_t size;
    char *text =
        keep(os_file_read(format("%s/%s", folder, name.text), SIZE_MAX / 2, &size, &cause));
    bool is_settled = true;

    if (!text)
        return cause.text;
    if (!launch_parse(&launch, text, size) && refers_to_others(&launch))
        is_settled = store_replace(folder, name.text, settled_launch(text, size, &launch), &cause);
    launch_free(&launch);
    if (!is_settled)
        return cause.text;
    return NULL;
}

static bool keep_launch(const struct archive *archive, uint64_t place, const char *folder)
{
    const char *fault = archive_keep(archive, place, folder);

    if (!fault)
        fault = settle_unset(folder);
    if (fault)
        complain(0, "cannot keep the launch in %s: %s", folder, fault);
    return !fault;
}

/* The findings are in the order of their launches. */
void reproducers_keep(const struct archive *archive, const char *folder,
                      struct check_entries *findings)
{
    size_t kept = 0;

    for (size_t i = 0; i < findings->count; i++) {
        struct check_entry *entry = &findings->items[i];
        const char *path = folder;

        if (i && entry->place == entry[-1].place) {
            entry->reproducer = entry[-1].reproducer;
            continue;
        }
        if (kept)
            path = format("%s/fault-%zu", folder, kept + 1);
        if (kept == MOST_KEPT || !keep_launch(archive, entry->place, path))
            return;
        entry->reproducer = path;
        kept++;
    }
}
