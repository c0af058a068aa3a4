/* Sixteen bytes, which a 64-bit processor loads, combines and stores with one instruction each. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    BLOCK_SIZE = 16
};

/* The operators apply to each byte. A comparison gives all ones or 0. */
typedef signed char block __attribute__((vector_size(BLOCK_SIZE), aligned(1), may_alias));

static inline bool block_is_zero(const block *bytes)
{
    uint64_t halves[2];

    memcpy(halves, bytes, sizeof halves);
    return !(halves[0] | halves[1]);
}
