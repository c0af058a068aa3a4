/* What is settled when the trace starts, and does not change afterwards. */
#pragma once

#include "icd_platform.h"
#include "selection.h"

/* What the trace is stacked on. */
struct trace_below {
    const struct api_table *table;

    /* The function through which a fallback does or could serve a slot, or NULL. */
    const char *(*way_round)(const struct icd_platform *platform, enum api_slot slot);
};

struct trace_setup {
    struct trace_below below;
    uint64_t origin_ns;
    bool profiles, syncs;
    bool writes_file, is_filtered;
    struct selection sync_except;
    const char *profile_folder; /* or NULL */
    bool weighs_objects;        /* even where that takes asking the driver */

    /* The time of day at the origin; and the command line, from words_keep or NULL. */
    char time[32];
    const char *command;
};

extern struct trace_setup trace_setup COMPILER_HIDDEN;
