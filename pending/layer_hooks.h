/* What joins layer.c and the hooks that gen_pending.py makes. */
#pragma once

#include "calls.h"

enum {
    LAYER_MOST_DRIVERS = 8 /* that offer the same extension function */
};

/* Each driver's function gets a hook of its own, which calls the target at the same index. */
struct layer_extension {
    const char *name;
    api_fn hooks[LAYER_MOST_DRIVERS];
    _Atomic(api_fn) targets[LAYER_MOST_DRIVERS];
};

/* The list ends with a NULL name. The table has NULL where the model needs no hook. */
extern struct layer_extension layer_extensions[];
extern const struct api_table layer_hooks;

/* Copies the arguments to `passed`, as the driver is to get them. */
static inline void layer_begin(struct pending_call *call, uint64_t *passed, size_t count)
{
    pending_before(call);
    for (size_t i = 0; i < count; i++)
        passed[i] = call->args[i];
    for (unsigned i = 0; i < call->change_count; i++)
        passed[call->changes[i].index] = call->changes[i].word;
}
