/* Follows #if and its kin, to tell whether the compiler reads a line. A condition with more than
 * `defined`, numbers, comparisons and logic only may hold. A zeroed stack is outside any. */
#pragma once

#include "macros.h"

enum {
    CONDITIONS_DEEPEST = 256
};

struct conditions {
    size_t depth;
    struct conditions_level {
        enum macros_truth is_read;   /* this branch, and all that it lies in */
        enum macros_truth is_behind; /* this branch or an earlier one is the one that is taken */
    } levels[CONDITIONS_DEEPEST];
};

/* Takes any directive, and passes over other kinds. False if they are nested too deep. */
bool conditions_follow(struct conditions *conditions, const struct macros *macros, struct span word,
                       struct span rest);

enum macros_truth conditions_truth(const struct conditions *conditions);
