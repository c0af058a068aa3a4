/* Shows what a driver tells a context's callback, whether or not the program gave one. */
#pragma once

#include "events/event.h"

/* Before clCreateContext or clCreateContextFromType: lends the call a callback that writes each
 * message as a note, and then passes it to the program's own. */
void context_messages_listen(struct trace_event *call);
