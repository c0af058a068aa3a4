/* The values that a rehearsal puts where a kernel has no right to look.
 *
 * Each is what its name says as a half, a float and a double. As integers, they are far from zero
 * on both sides. A NaN survives a product with zero, but fmin and fmax pass over it, and scaling
 * leaves it as it is; the large values show those. Neighbouring words differ, as do the pads of two
 * zones, so that neither a difference nor a copy between them goes unseen. */
#pragma once

#include "launches/check/byte_ranges.h"

#include <stdbool.h>

enum poison {
    POISON_ZERO, /* what the others are compared with */
    POISON_NAN,
    POISON_HIGH,
    POISON_LOW,
    POISONS,
};

enum poison_place {
    POISON_IN_PAD,
    POISON_IN_UNSET,
};

enum {
    POISON_PERIOD = 13 * 4
};

struct poison_pattern {
    unsigned char bytes[2 * POISON_PERIOD];
};

struct poison_pattern poison_pattern(enum poison poison, enum poison_place place, size_t zone);

/* Each byte's value depends only on the pattern and on its place in `data`. */
void poison_fill(const struct poison_pattern *pattern, unsigned char *data,
                 struct byte_range range);

/* Marks the values that unset bytes get. No byte of a pad has such a value under every poison. */
void poison_list_unset_values(enum poison poison, bool is_used[256]);
