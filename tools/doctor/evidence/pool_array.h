/* Arrays in the pool, which grow by one item at a time. */
#pragma once

#include "common/pool.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The same items with room for one more, which is zeroed. They may have moved. */
static inline void *pool_array_grow(void *items, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0;

    if (!is_full)
        return items;

    void *larger = must(calloc(2 * count + 1, size));
    if (count)
        memcpy(larger, items, count * size);
    return larger;
}

/* Adds a zeroed item, and gives its address. */
#define POOL_APPEND(items, count)                                                                  \
    ((items) = pool_array_grow((items), (count), sizeof *(items)), &(items)[(count)++])
