/* Runs a program that failed again, with one change at a time, until it works. */
#pragma once

#include "run_monitor.h"
#include "tried_drivers.h"

struct rerun {
    struct change change;
    const struct tried_driver *left_out; /* the driver that the change leaves out, or NULL */
    bool works;
};

/* The first has no change, and tells whether the failure repeats. Only the last can have worked. */
struct reruns {
    struct rerun *items;
    size_t count;
    bool was_interrupted;
};

struct reruns rerun_trials_run(const struct run_request *request, const struct run *failed,
                               const struct tried_drivers *drivers);
