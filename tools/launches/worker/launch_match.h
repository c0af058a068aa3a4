/* Finds where two stored launches ask for different work. */
#pragma once

#include "launches/format/archive.h"

struct launch_side {
    const struct archive *archive;
    const struct launch *launch;
    const char *name; /* such as "pocl" */
};

/* Both are NULL if nothing differs. The words are in the pool. */
struct mismatch {
    const char *aspect; /* "kernel", "source", "options", "work_size" or "inputs" */
    const char *words;
};

/* The first of those, in that order. Of the inputs, only kinds and sizes are looked at. A folder
 * that is damaged ends the worker. */
struct mismatch launch_match(struct launch_side one, struct launch_side other);

/* Whether their arguments have the same kinds, and memory of the same sizes. */
bool launch_match_arguments(struct launch_side one, struct launch_side other);
