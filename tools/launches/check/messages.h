/* What a worker of clshim check tells the command, in the lines of probe/protocol.h. That is beside
 * what worker/worker.h tells for any worker.
 *
 * A trial is one run of a kernel. If one ends the worker, the command starts another on the same
 * launch, and gives it the keys of the trials that were fatal. That worker takes the same steps,
 * and knows their fate without running them. */
#pragma once

#include "finding.h"

/* About to begin, and under way until the next stage: the trial's key. */
#define MESSAGE_TRIAL PROBE_KERNEL

/* The worker ends itself over the trial: an enum fate; what the driver said. */
#define MESSAGE_FATE PROBE_MISS

/* Ends a launch: an enum result; why it was not checked. */
#define MESSAGE_RESULT PROBE_VERDICT

/* A fatal trial is given to a worker as its fate's digit, and then its key in hexadecimal. */
enum fate {
    FATE_RAN,
    FATE_CRASHED,
    FATE_HUNG,
    FATE_REFUSED, /* the driver would not run it */
};

enum result {
    RESULT_CHECKED,
    RESULT_NOT_CHECKED,
};

enum task {
    TASK_REHEARSE,
    TASK_SIMULATE, /* the further word is Oclgrind's library, if that is known */
};

/* What the command asks of a worker. */
struct check_settings {
    enum task task;
    bool takes_any_device;

    /* For a simulation: what to show, and whether the first and last work-group will do. */
    enum finding_kind kind;
    size_t argument;
    bool is_quick;
};
