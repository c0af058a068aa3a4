/* What the memory behind a kernel's argument is made of. The driver names the type, and its
 * compiler is asked about any type of the program's own. */
#pragma once

#include "kernel_run.h"
#include "launches/verdict/elements.h"

enum {
    TYPES_LARGEST_STRUCTURE = 1024
};

/* A structure has a part for each number in it, and any other type has one. A type that cannot be
 * learnt has one part of ELEMENT_BITS, of one byte. */
struct type {
    size_t size; /* of the whole, such as 16 for a float3 */
    size_t count;
    struct element parts[TYPES_LARGEST_STRUCTURE];
};

/* For an argument that is memory. The result lasts until the next call. */
const struct type *types_of_argument(const struct kernel_run *run, cl_uint index);
