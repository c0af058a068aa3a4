/* Gives hints of handles that were released, are of the wrong kind, or belong to another driver.
 * Such a call may never return, so whatever is certain is said before it. */
#pragma once

#include "events/arguments.h"

/* Call it once the format and the filter are chosen. */
void handles_start(void);

/* The slow half of handles_before. */
bool handles_inspect(const struct trace_event *call);

/* For clSetKernelArg, the commonest call: true if the value is no handle, or a live one of the
 * kernel's own platform. */
static inline bool handles_value_is_plain(const struct trace_event *call)
{
    const void *value = event_pointer(call, 3), *handle;

    if (call->args[2] != sizeof handle || !arguments_seem_readable(call, value, sizeof handle))
        return true;
    memcpy(&handle, value, sizeof handle);

    if (!handle)
        return true;

    const struct object_name *name = event_find(call, handle);
    return !name ||
           (name->platform == call->platform && !objects_has(name->object, OBJECT_RELEASED));
}

/* Returns whether a handle looks wrong. `name` is that of the one that the call routes on, or NULL.
 */
static inline bool handles_before(const struct trace_event *call, const struct object_name *name)
{
    bool first_is_sound =
        name && name->type == call->params[0].detail && !objects_has(name->object, OBJECT_RELEASED);
    bool has_others = call->function->handles & ~1U;

    if (COMPILER_LIKELY(first_is_sound && !has_others))
        return false;
    if (first_is_sound && call->index == API_clSetKernelArg && handles_value_is_plain(call))
        return false;
    return handles_inspect(call);
}
