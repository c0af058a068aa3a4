/* Runs a program with the log and the trace on, and reads both as they grow. */
#pragma once

#include "command/report/tally.h"
#include "common/child.h"
#include "discovery/candidates.h"
#include "doctor/report/findings.h"

enum {
    WITNESS_MOST_FAILURES = 5,
    WITNESS_MOST_REPORTS = 256,
};

struct failed_call {
    const char *function, *driver, *status;
    uint64_t pid, seq;
    struct strings notes;
};

struct witness {
    struct ending ending;
    bool has_hung;
    bool has_started;                            /* some process called this loader */
    const char *displaced;                       /* the loader that it would have had, or NULL */
    struct candidates drivers;                   /* that it tried to load */
    struct report reports[WITNESS_MOST_REPORTS]; /* warnings, and isolations */
    size_t report_count;
    struct failed_call failures[WITNESS_MOST_FAILURES]; /* the first of each kind */
    size_t failure_count;

    /* Where it is: a step of start-up, or the tally's open calls. */
    struct report step;
    bool is_starting;
    uint64_t starting_pid;
    struct tally tally;
};

/* A process that stays in start-up or in a call for `limit_ms`, while no other call is made, is
 * taken to hang, and is ended. */
const struct witness *run_monitor_run(char **argv, bool keeps_stdout, unsigned limit_ms);
