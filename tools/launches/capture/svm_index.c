/* An allocation's step is the largest power of two that fits in it. So it holds one or two
 * multiples of that step, its marks, and each of its addresses is next to one of them. */
#include "svm_index.h"

#include "heap.h"

struct range {
    uintptr_t start;
    size_t size;
    void *value;
    uintptr_t marks[2]; /* the same, if it has one only */
};

static const void *key_of(uintptr_t mark)
{
    return (const void *)mark; /* NOLINT(performance-no-int-to-ptr) */
}

static void forget(struct svm_index *index, struct range *range)
{
    map_remove(&index->marks, key_of(range->marks[0]));
    map_remove(&index->marks, key_of(range->marks[1]));
    free(range);
    index->count--;
}

bool svm_index_add(struct svm_index *index, uintptr_t start, size_t size, void *value)
{
    struct range *range = heap_get(sizeof *range);
    uintptr_t last = start + size - 1;
    uintptr_t step = 1;

    if (!range)
        return false;
    while (step <= size / 2)
        step *= 2;
    *range = (struct range){
        .start = start,
        .size = size,
        .value = value,
        .marks = {(start + step - 1) & ~(step - 1), last & ~(step - 1)},
    };
    if (!index->count || start < index->lowest)
        index->lowest = start;
    if (!index->count || last >= index->end)
        index->end = last + 1;
    index->steps |= step;
    index->count++;
    if (map_put(&index->marks, key_of(range->marks[0]), range) &&
        map_put(&index->marks, key_of(range->marks[1]), range))
        return true;
    forget(index, range);
    return false;
}

static struct range *range_marked(const struct svm_index *index, uintptr_t mark, uintptr_t address)
{
    struct range *range = map_get(&index->marks, key_of(mark));

    if (!range || address - range->start >= range->size)
        return NULL;
    return range;
}

static struct range *range_at(const struct svm_index *index, uintptr_t address)
{
    struct range *range = NULL;

    for (uintptr_t steps = index->steps; steps && !range; steps &= steps - 1) {
        uintptr_t step = steps & ~(steps - 1);
        uintptr_t below = address & ~(step - 1);

        range = range_marked(index, below, address);
        if (!range)
            range = range_marked(index, below + step, address);
    }
    return range;
}

void svm_index_remove(struct svm_index *index, uintptr_t start)
{
    struct range *range = range_at(index, start);

    if (range)
        forget(index, range);
}

void *svm_index_find(const struct svm_index *index, uintptr_t address)
{
    const struct range *range = range_at(index, address);

    if (!range)
        return NULL;
    return range->value;
}
