/* Runs the user's program under clshim run, with the log and the trace on, and follows both. */
#pragma once

#include "run_record.h"

struct run_request {
    char **argv;
    bool keeps_stdout; /* the program then writes to stderr instead */
    bool watches;      /* its system calls */
    const struct candidates *known;

    /* A process that stays this long in start-up or in a call, while no other call is made, is
     * taken to hang, and is ended. */
    unsigned limit_ms;
};

/* The result is in the pool. */
struct run *run_monitor_run(const struct run_request *request);

bool run_monitor_can_run(const char *program);

/* Whether it hung, crashed or gave a status other than 0, and was not interrupted. */
bool run_monitor_saw_failure(const struct run *run);
