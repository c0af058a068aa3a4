/* The report of replay and compare, as text or as JSON, and their exit status. */
#pragma once

#include "outcomes.h"

/* Launches that the program made, and that have no outcome. */
struct unexamined {
    /* These count as not captured. */
    uint64_t no_room; /* they did not fit under the size limit, or on the disk */
    uint64_t in_command_buffers;

    uint64_t not_sampled, deleted;
    uint64_t after_difference; /* in two whole runs */
    bool is_cut_short;
};

/* Any text but the first two may be NULL. */
struct summary {
    const char *captured_on, *replayed_on; /* how the two sides are called, such as "on pocl" */
    struct outcomes outcomes;
    struct unexamined unexamined;
    struct strings edited; /* the sources that the user has changed */
    const char *device;
    const char *fatal;       /* what stopped the work */
    const char *kept;        /* the folder with the worst launch */
    const char *not_covered; /* what agreement leaves open */
};

/* Prints it, and returns the exit status. */
int summary_print(struct summary *summary, bool as_json);
