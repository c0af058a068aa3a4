/* Compares a launch with the one that has the same file in a second capture. No kernel is run. A
 * program is built only to learn the types of memory that differs, on any device that there is. */
#pragma once

#include "outputs.h"

struct two_runs {
    const char *other_folder;
    const char *first_side, *other_side; /* such as "pocl" */
    struct outputs outputs;              /* without a run */
    bool builds_nothing;
};

/* Tells a verdict. The worker ends after a launch that differs, unless its outputs match. */
void two_runs_compare(const struct two_runs *runs, const struct launch *launch);
