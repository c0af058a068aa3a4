/* Has the driver's compiler say what a type of the program's own is made of. */
#pragma once

#include "launches/verdict/elements.h"

enum {
    TYPES_LONGEST_NAME = 255,
    TYPES_LARGEST_STRUCTURE = 1024,
};

/* A structure has a part for each number in it, and any other type has one. */
struct type {
    size_t count;
    struct element parts[TYPES_LARGEST_STRUCTURE];
};

/* `name` is that of a kernel's argument, such as "struct body*". The count is 0 if the type cannot
 * be learnt. The result lasts until the next call. */
const struct type *types_learn(const struct launch *launch, const char *name);
