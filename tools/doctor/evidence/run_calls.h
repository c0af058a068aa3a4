/* Follows a program's trace: the calls that it is in, those that failed, and the kernels that may
 * still be running. Its memory does not grow with the trace's length. */
#pragma once

#include "common/json_reader.h"
#include "common/string_list.h"

enum {
    RUN_MOST_OPEN = 256,
    RUN_MOST_FAILURES = 32,
    RUN_MOST_LAUNCHES = 16,
};

struct run_call {
    const char *function, *driver;
    const char *kernel; /* NULL if it is not about one */
    const char *status; /* "" if it has no name */
    uint64_t pid, tid, seq;
    struct strings notes; /* hints, the build log, and what the driver told the context */

    /* For one that failed: what the program did afterwards, besides releasing things. */
    bool had_call_after, had_work_after;
};

struct run_launch {
    const char *kernel, *queue;
    uint64_t pid;
};

/* A zeroed one is empty. Each list has its latest last, and forgets its oldest. */
struct run_calls {
    struct run_call open[RUN_MOST_OPEN];
    struct run_call
        failures[RUN_MOST_FAILURES]; /* the latest of each function, driver and status */
    struct run_launch launches[RUN_MOST_LAUNCHES]; /* that nothing has waited for */
    size_t open_count, failure_count, launch_count;
    struct strings messages; /* hints, and what drivers told a context, but for calls that failed */
    uint64_t count;
};

void run_calls_take(struct run_calls *calls, struct json_value record);

/* The innermost call that a thread is in, or NULL. */
const struct run_call *run_calls_of_thread(const struct run_calls *calls, uint64_t tid);

/* A query only asks, and programs often ask for what is not there. */
bool run_calls_is_query(const char *function);
bool run_calls_is_release(const char *function);
