/* How the model is shown a call. Its arguments are given as words, and a shape says what they mean.
 * A layer need not do this by hand: see layer.h. */
#pragma once

#include "callbacks.h"

/* Around the call to the driver. `args` must be the program's own both times. `result` is the
 * handle that the call returned, if any. */
void pending_before(struct pending_call *call);
void pending_after(struct pending_call *call, bool has_succeeded, const void *result);
