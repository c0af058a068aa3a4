#include "sample.h"

#include "array.h"
#include "counts.h"
#include "launches/format/choice.h"
#include "map.h"

struct shape {
    uint64_t hash, launches;
};

struct shapes {
    struct shape *first; /* the first CHOICE_MOST_SHAPES that the kernel met */
    size_t count;
    struct shape further; /* all others together */
};

static struct map by_kernel;

/* It stands for the kernels that memory was short for. */
static struct shapes spare;

static struct shapes *shapes_of(uint64_t kernel)
{
    const void *key = (const void *)(uintptr_t)kernel; /* NOLINT(performance-no-int-to-ptr) */
    struct shapes *shapes = map_get(&by_kernel, key);

    if (shapes)
        return shapes;
    shapes = heap_zeroed(1, sizeof *shapes);
    if (shapes && map_put(&by_kernel, key, shapes))
        return shapes;
    free(shapes);
    return &spare;
}

static struct shape *shape_in(struct shapes *shapes, uint64_t hash)
{
    for (size_t i = 0; i < shapes->count; i++) {
        if (shapes->first[i].hash == hash)
            return &shapes->first[i];
    }
    if (shapes->count == CHOICE_MOST_SHAPES)
        return &shapes->further;

    struct shape *first = array_grow(shapes->first, shapes->count, sizeof *first);
    if (!first)
        return &shapes->further;
    shapes->first = first;
    first[shapes->count] = (struct shape){.hash = hash};
    return &first[shapes->count++];
}

bool sample_takes(uint64_t kernel, uint64_t shape)
{
    struct shapes *shapes = shapes_of(kernel);
    struct shape *own = shape_in(shapes, shape);

    if (choice_is_sampled(++own->launches))
        return true;
    counts_add(STORE_NOT_SAMPLED, 1);
    if (own == &shapes->further)
        counts_add(STORE_PAST_SHAPES, 1);
    return false;
}
