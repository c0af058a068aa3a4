/* Stands between a driver and each function that the program gives it, to know when one runs.
 * calls.h does this too. Use it alone if pending_is_in_callback is all that is needed. */
#pragma once

#include "shapes.h"

#include <stdatomic.h>

enum {
    PENDING_MOST_CHANGES = 4
};

/* One call. Zero it, and set the first three members. */
struct pending_call {
    const struct pending_shape *shape;
    const uint64_t *args;

    /* If not NULL, it is counted down once the call's callback has returned, or has been refused.
     */
    atomic_uint *pin;

    /* Set by pending_before: what the driver must get in place of the program's arguments. */
    unsigned change_count;
    struct {
        int index;
        uint64_t word;
    } changes[PENDING_MOST_CHANGES];

    /* Set by it too: the queue of a command, or the first of a command buffer's. */
    cl_command_queue queue;

    /* The rest is the model's. */
    struct hold *hold;
    struct callback *callback;
    void *scratch;
    bool is_alone; /* no other thread was enqueueing to its queue */
};

/* Around the call to the driver. The first sets `changes`. */
void pending_wrap_callback(struct pending_call *call);
void pending_end_wrapping(struct pending_call *call, bool has_succeeded);

static inline void *pending_pointer(const struct pending_call *call, int index)
{
    return (void *)(uintptr_t)call->args[index];
}
