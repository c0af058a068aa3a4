/* Runs a chosen launch between reads of its memory. Where that is safe it waits for each step, so
 * that the inputs are on disk before the kernel starts. Elsewhere all the commands wait in the
 * queue together, and unfinished.h sees to the rest. */
#pragma once

#include "launch_call.h"

/* Returns what the program's call is to return. */
cl_int chosen_launch(const struct launch_call *call, cl_event *event);
