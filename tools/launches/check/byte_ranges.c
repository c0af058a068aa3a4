#include "byte_ranges.h"

#include "array.h"
#include "common/console.h"

void byte_ranges_add(struct byte_ranges *ranges, size_t from, size_t to)
{
    if (from >= to)
        return;
    if (ranges->count && ranges->items[ranges->count - 1].to == from) {
        ranges->items[ranges->count - 1].to = to;
        return;
    }
    ranges->items = array_grow(ranges->items, ranges->count, sizeof *ranges->items);
    if (!ranges->items)
        exit(complain(EXIT_PROBLEMS, "memory ran short"));
    ranges->items[ranges->count++] = (struct byte_range){from, to};
}

static int compare_starts(const void *one, const void *other)
{
    const struct byte_range *first = one, *second = other;

    if (first->from < second->from)
        return -1;
    return first->from > second->from;
}

void byte_ranges_sort(struct byte_ranges *ranges)
{
    size_t last = 0;

    if (!ranges->count)
        return;
    qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_starts);
    for (size_t i = 1; i < ranges->count; i++) {
        struct byte_range next = ranges->items[i];

        if (next.from > ranges->items[last].to)
            ranges->items[++last] = next;
        else if (next.to > ranges->items[last].to)
            ranges->items[last].to = next.to;
    }
    ranges->count = last + 1;
}

void byte_ranges_free(struct byte_ranges *ranges)
{
    free(ranges->items);
    *ranges = (struct byte_ranges){0};
}

struct byte_range byte_range_overlap(struct byte_range one, struct byte_range other)
{
    if (one.from < other.from)
        one.from = other.from;
    if (one.to > other.to)
        one.to = other.to;
    if (one.to < one.from)
        one.to = one.from;
    return one;
}
