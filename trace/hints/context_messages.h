/* Shows what a driver tells a context's callback, whether or not the program gave one. */
#pragma once

#include "events/event.h"

/* Before clCreateContext or clCreateContextFromType: lends the call a callback that writes each
 * message as a note, and then passes it to the program's own. */
void context_messages_listen(struct trace_event *call);

/* False once some context's messages go straight to the program. A call that is made in order to
 * see it fail would then be reported to the program. */
bool context_messages_are_all_heard(void);
