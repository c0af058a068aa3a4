/* Explains a failed call, from one table of rules. A new hint is a row of that table, and a
 * function in trace/hints. */
#pragma once

#include "events/event.h"

void hints_explain(const struct trace_event *call);

/* Whether a call that succeeded is worth explaining too. Some drivers take any amount of local
 * memory, and then crash in the launch. Every device has 32 KiB. */
static inline bool hints_doubt_success(const struct trace_event *call)
{
    return call->index == API_clSetKernelArg && call->args[2] > 32768 && !call->args[3];
}
