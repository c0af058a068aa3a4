/* Tries together the drivers that load alone, and finds those that break each other. */
#pragma once

#include "tried_drivers.h"

struct clash {
    const struct tried_driver *driver;  /* whose coming broke the rest */
    const struct tried_driver *partner; /* with which alone it fails too, or NULL */
    const char *failure;                /* how the child crashed or hung; or NULL, and then */
    const struct tried_driver *loser;   /* this one lost a device */
    struct strings said;
    bool isolation_cures;
};

struct joint_trials {
    struct trial_report *reports; /* of all of them together; `library` is an index of the tried */
    struct clash *clashes;
    size_t report_count, clash_count;
};

struct joint_trials joint_trials_run(const struct tried_drivers *drivers);
