/* Runs the checks that the format has a use for. */
#pragma once

#include "events/event.h"

/* For each function, a bit for each check that follows it. If there is none, checks_before,
 * checks_returned and checks_after may be left out. */
extern uint16_t checks_following[TRACE_FUNCTION_COUNT] COMPILER_HIDDEN;

/* Call it once the format and the filter are chosen. */
void checks_start(void);

void checks_before(struct trace_event *call);
void checks_returned(struct trace_event *call);
void checks_after(struct trace_event *call);
void checks_explain(const struct trace_event *call);
void checks_at_exit(struct trace_thread *thread);
void checks_finish(struct trace_thread *thread);
void checks_after_fork_in_child(void);
