/* All that was seen of one run of the user's program, from its log, its trace and its watcher. */
#pragma once

#include "common/child.h"
#include "discovery/candidates.h"
#include "misses.h"
#include "processes.h"
#include "report.h"
#include "run_calls.h"

enum {
    RUN_MOST_REPORTS = 256
};

/* The system calls that were made in one driver. */
struct run_attempts {
    const char *driver; /* its name or its library */
    struct attempts attempts;
    struct run_attempts *next;
};

/* The latest signal of a kind that ends a program. */
struct run_fault {
    int signal_number; /* 0 if there was none */
    uint64_t pid, tid;
    const char *driver; /* that the thread was in, or was started by; or NULL */
    const char *code;   /* the file that the instruction is from, or "" for generated code */
    bool is_in_program;
};

struct run {
    struct ending ending;
    bool has_hung;

    /* From the log. */
    bool has_started; /* some process called this loader, and said so */
    bool has_platform;
    const char *displaced;                   /* the loader that it would have had, or NULL */
    struct candidates drivers;               /* that it tried to load */
    struct report reports[RUN_MOST_REPORTS]; /* warnings, and isolations */
    size_t report_count;
    struct report step; /* of start-up, the latest */
    bool is_starting;
    uint64_t starting_pid;

    struct run_calls calls;

    /* From the watcher. */
    bool was_watched, watch_gave_up;
    bool had_our_loader, read_registrations;
    const char *other_loader; /* one that a process had, or NULL */
    struct run_attempts *in_drivers;
    struct attempts on_nodes; /* a GPU's, from anywhere in the program */
    struct run_fault fault;
    struct differences differences; /* of the processes that used OpenCL */

    const struct candidates *known; /* set this first: drivers take their names from it */
    struct map drivers_threads, reporting_pids;
};

void run_record_take(struct run *run, struct json_value record);
