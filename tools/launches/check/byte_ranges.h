/* A sorted list of stretches of bytes. A zeroed one is empty. */
#pragma once

#include <stddef.h>

struct byte_range {
    size_t from, to; /* `to` is the first byte after it */
};

struct byte_ranges {
    struct byte_range *items;
    size_t count;
};

/* Joins the range to the last one if it starts where that ends. Ends the command if memory is
 * short. */
void byte_ranges_add(struct byte_ranges *ranges, size_t from, size_t to);

/* Restores the order after ranges were added out of it, and joins those that touch. */
void byte_ranges_sort(struct byte_ranges *ranges);

void byte_ranges_free(struct byte_ranges *ranges);

/* What two ranges share. If that is nothing, its `from` and `to` are equal. */
struct byte_range byte_range_overlap(struct byte_range one, struct byte_range other);
