/* Shows the program's calls to the model of unfinished commands, in pending/: all that it needs for
 * CLSHIM_SYNC, and otherwise only the callbacks. */
#pragma once

#include "events/event.h"
#include "shapes.h"

/* For a function of trace_functions. NULL if it means nothing to the model. */
const struct pending_shape *unfinished_shape(size_t index);

/* Whether this thread may ask a driver about a command. Further up the stack, in a callback or in
 * our own code, something may hold the lock that the answer needs. */
bool unfinished_may_ask(const struct trace_thread *thread);
