/* What a probe found out about a list of drivers, and the cache that keeps it. */
#pragma once

#include "discovery/candidates.h"
#include "os_user_files.h"
#include "protocol.h"

struct verdict {
    char failure[160]; /* "" for a driver that passed */
    bool timed_out;
    bool needs_isolation; /* it passed only so */
    struct survey survey;
};

/* They are those of the whole list, since drivers can fail only together. */
struct verdicts {
    struct verdict *items;
    size_t count;

    /* What they rest on, as one line for each; may be NULL. The lines are those of the cache. */
    char *inputs;
    size_t inputs_length;
};

struct verdicts_cache {
    char *path; /* NULL if there is nowhere to keep it */
    uint64_t key;
    bool hides_devices; /* the surveys will be used to leave drivers out */
};

/* `devices_stamp` is what os_devices_stamp gave. */
void verdicts_locate(struct verdicts_cache *cache, const struct candidates *list,
                     unsigned timeout_ms, uint64_t devices_stamp);

/* False, leaving the verdicts empty, unless the cache is whole, current and the user's own. */
bool verdicts_load(const struct verdicts_cache *cache, struct verdicts *verdicts);

/* Waits, for at most the time given, until no other process is working these verdicts out. The
 * claim keeps others waiting in turn. NULL if there is none to be had, which stops nothing. */
struct os_claim *verdicts_claim(const struct verdicts_cache *cache, unsigned patience_ms);

void verdicts_save(const struct verdicts_cache *cache, const struct verdicts *verdicts);

/* Notes a PROBE_VARIABLE or a PROBE_LIBRARY, a change in which ends the verdicts. False when memory
 * is short. */
bool verdicts_add_input(struct verdicts *verdicts, enum probe_kind kind, const char *name);

/* Empties each verdict, and keeps their number. */
void verdicts_clear(struct verdicts *verdicts);
