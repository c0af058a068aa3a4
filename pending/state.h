/* What the parts of the model share, and its one lock. No driver is called with that lock held,
 * except to retain a queue. */
#pragma once

#include "api.h"
#include "map.h"

#include <stdatomic.h>

/* A callback that has begun and not returned. It lies on its thread's stack. */
struct running_callback {
    uint32_t thread;
    uint64_t since_ns;
    struct running_callback *next;
};

struct pending_state {
    const struct api_table *below;
    struct map records;
    struct record *first_queue, *first_to_flush;
    size_t unset_events;
    _Atomic(struct running_callback *) running;

    atomic_bool is_incomplete; /* it has missed something, for good */
    atomic_bool is_in_doubt;   /* see pending_doubt */
    bool has_had_queue;
    bool is_forked; /* from a process that had a queue, and no wait has succeeded since */
};

extern struct pending_state pending_state;

/* Also sets a forked child's state right. If it fails, the model is marked as incomplete. */
bool state_lock(void);
void state_unlock(void);

/* Zeroed, for free. If memory is short, the model is marked as incomplete. */
void *state_allocate(size_t size);
