#include "unset.h"

#include "heap.h"

#include <string.h>

enum {
    MOST_RUNS = 8192
};

static size_t end_of(const struct unset_run *run)
{
    return run->offset + run->size;
}

/* The first run that ends after that offset. */
static size_t index_at(const struct unset *list, size_t offset)
{
    size_t low = 0;
    size_t high = list->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (end_of(&list->runs[middle]) > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* From `first` on, how many runs start before `end`. */
static size_t count_before(const struct unset *list, size_t first, size_t end)
{
    size_t index = first;

    while (index < list->count && list->runs[index].offset < end)
        index++;
    return index - first;
}

/* What a run has between two offsets, which may be nothing. */
static struct unset_run clipped(struct unset_run run, size_t start, size_t end)
{
    if (end > end_of(&run))
        end = end_of(&run);
    if (start > run.offset) {
        run.from += start - run.offset;
        run.offset = start;
    }
    run.size = 0;
    if (end > run.offset)
        run.size = end - run.offset;
    return run;
}

struct unset unset_part(const struct unset *list, size_t offset, size_t size)
{
    size_t first = index_at(list, offset);
    size_t count = count_before(list, first, offset + size);
    struct unset part = {0};

    if (count && size)
        part.runs = heap_get(count * sizeof *part.runs);
    for (; part.runs && part.count < count; part.count++) {
        struct unset_run *run = &part.runs[part.count];

        *run = clipped(list->runs[first + part.count], offset, offset + size);
        run->offset -= offset;
    }
    return part;
}

/* Puts `added` runs, which the caller fills in, in place of `removed` ones. */
static bool make_room(struct unset *list, size_t first, size_t removed, size_t added)
{
    size_t count = list->count - removed + added;

    if (!count || count > MOST_RUNS)
        return false;
    if (count > list->count) {
        struct unset_run *runs = heap_resize(list->runs, count * sizeof *runs);

        if (!runs)
            return false;
        list->runs = runs;
    }
    memmove(&list->runs[first + added], &list->runs[first + removed],
            (list->count - first - removed) * sizeof *list->runs);
    list->count = count;
    return true;
}

void unset_replace(struct unset *list, size_t offset, size_t size, struct unset part)
{
    size_t first = index_at(list, offset);
    size_t removed = count_before(list, first, offset + size);
    struct unset_run head = {0};
    struct unset_run tail = {0};

    if (!removed && !part.count)
        return;
    if (removed) {
        head = clipped(list->runs[first], 0, offset);
        tail = clipped(list->runs[first + removed - 1], offset + size, SIZE_MAX);
    }
    if (!make_room(list, first, removed, (head.size > 0) + part.count + (tail.size > 0))) {
        unset_clear(list);
        return;
    }

    struct unset_run *next = &list->runs[first];
    if (head.size)
        *next++ = head;
    for (size_t i = 0; i < part.count; i++, next++) {
        *next = part.runs[i];
        next->offset += offset;
    }
    if (tail.size)
        *next = tail;
}

void unset_clear(struct unset *list)
{
    free(list->runs);
    *list = (struct unset){0};
}

static void describe_runs(const struct unset *list, const char *name, bool of_launches,
                          struct json_out *out)
{
    bool is_open = false;

    for (size_t i = 0; i < list->count; i++) {
        const struct unset_run *run = &list->runs[i];

        if ((run->launch != 0) != of_launches)
            continue;
        if (!is_open)
            json_out_list(out, name);
        is_open = true;
        json_out_list(out, NULL);
        json_out_number(out, NULL, run->offset);
        json_out_number(out, NULL, run->size);
        if (of_launches) {
            json_out_number(out, NULL, run->launch);
            json_out_number(out, NULL, run->piece);
            json_out_number(out, NULL, run->from);
        }
        json_out_list_end(out);
    }
    if (is_open)
        json_out_list_end(out);
}

void unset_describe(const struct unset *list, struct json_out *out)
{
    describe_runs(list, "unset", false, out);
    describe_runs(list, "left_by", true, out);
}
