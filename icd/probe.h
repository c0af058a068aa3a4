/* Tries drivers in a helper process, so that one that crashes or hangs can be left out.
 *
 * The helper (loader/probe_main.c) gets this library's path and then the drivers. Before each step
 * it prints a line: PROBE_MARK, a letter for the step, and the driver's index. Drivers may print
 * too. */
#pragma once

#include "candidates.h"

#define PROBE_MARK "clshim-probe "

enum probe_step {
    PROBE_NOT_STARTED = 0,
    PROBE_LOADING = 'L',
    PROBE_LISTING = 'D',
    PROBE_FINISHED = 'F',
};

/* Takes the drivers that fail out of the list, and reports each. 0 means the default time limit. */
void probe_drivers(struct candidates *list, unsigned timeout_ms);
