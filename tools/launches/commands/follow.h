/* Runs stored launches in a worker (worker/worker.h), and in a new one after each launch that
 * crashes or hangs. */
#pragma once

#include "common/string_list.h"
#include "launches/format/archive.h"
#include "probe/protocol.h"

/* Where a worker runs. NULL leaves a setting as the user has it. */
struct follow_place {
    const char *drivers, *devices;
    unsigned limit_ms; /* for each step */
};

struct follow_plan {
    const char *command;  /* the worker's, such as "rerun" */
    const char *activity; /* for the line of progress, such as "replaying" */
    const struct archive *archive;
    struct follow_place place;

    /* What worker_begin hands over: a structure without pointers, and any further words. */
    const void *settings;
    size_t settings_size;
    struct strings words;

    /* Gets a PROBE_LAUNCH (its place; kernel, number) as each begins, then all that the worker
     * tells or its drivers print, up to a PROBE_VERDICT. */
    void (*take)(void *context, const struct probe_message *message);

    /* Comes in place of that verdict. The words are like "crashed (…) while building". */
    void (*take_death)(void *context, bool has_hung, const char *words);

    /* Optional, and asked before that. True starts a new worker on the same launch, with the
     * settings and the words as they then are. */
    bool (*tries_again)(void *context, bool has_hung, const char *words);
    void *context;

    const bool *is_enough; /* optional; once that is true, no further worker is started */
};

/* Runs the launches at these places. Returns NULL, or why the rest could not be run. */
const char *follow_worker(const struct follow_plan *plan, uint64_t first, uint64_t last);
