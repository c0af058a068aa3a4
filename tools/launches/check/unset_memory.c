#include "unset_memory.h"

#include "common/system.h"
#include "text.h"

enum {
    PATH_ROOM = 4200
};

struct path {
    char text[PATH_ROOM];
};

static struct path path_of(const char *scratch, uint64_t file, size_t memory)
{
    struct path path;
    struct text text = TEXT_IN(path.text);

    text_add_format(&text, "%s/unset-%llu-%zu", scratch, (unsigned long long)file, memory);
    text_string(&text);
    return path;
}

/* The first range that ends after `byte`. */
static size_t search(const struct byte_range *ranges, size_t count, size_t byte)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;

        if (ranges[middle].to <= byte)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void add_inherited(struct byte_ranges *unset, const char *scratch,
                          const struct memory_range *left)
{
    const struct byte_range wanted = {left->from, left->from + left->size};
    struct cause cause;
    size_t size;
    const char *data =
        system_map(path_of(scratch, left->launch, left->memory).text, SIZE_MAX / 2, &size, &cause);

    if (!data)
        return;

    const struct byte_range *ranges = (const void *)data;
    size_t count = size / sizeof *ranges;
    for (size_t i = search(ranges, count, wanted.from); i < count && ranges[i].from < wanted.to;
         i++) {
        struct byte_range part = byte_range_overlap(ranges[i], wanted);

        byte_ranges_add(unset, part.from - wanted.from + left->offset,
                        part.to - wanted.from + left->offset);
    }
    system_unmap(data, size);
}

struct byte_ranges unset_memory_before(const char *scratch, const struct memory *memory)
{
    struct byte_ranges unset = {0};

    if (memory->kind == MEMORY_IMAGE)
        return unset;
    for (size_t i = 0; i < memory->unset_count; i++) {
        const struct memory_range *range = &memory->unset[i];

        byte_ranges_add(&unset, range->offset, range->offset + range->size);
    }
    for (size_t i = 0; i < memory->left_by_count; i++)
        add_inherited(&unset, scratch, &memory->left_by[i]);
    byte_ranges_sort(&unset);
    return unset;
}

/* If the file cannot be written, the bytes count as set. */
void unset_memory_keep(const char *scratch, uint64_t file, size_t memory,
                       const struct byte_ranges *left_unset)
{
    const struct os_bytes ranges = {left_unset->items,
                                    left_unset->count * sizeof *left_unset->items};
    struct cause cause;

    if (left_unset->count)
        os_file_create(path_of(scratch, file, memory).text, (struct os_bytes){"", 0}, ranges,
                       &cause);
}
