/* Waits for commands, but not for what only the program itself can bring about. Each function
 * returns NULL, or why it gave up. */
#pragma once

#include "api.h"

void waiting_add_hooks(void);

/* For the queue's commands so far, and the events of a wait list. */
const char *waiting_for_queue(cl_command_queue queue, cl_uint count, const cl_event *events);

/* For every other queue of the same context. */
const char *waiting_for_others(cl_command_queue queue);

const char *waiting_for_event(cl_event event);

/* Whether this thread is in an event's callback, where nothing may be waited for. */
bool waiting_is_barred(void);
