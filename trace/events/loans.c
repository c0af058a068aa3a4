#include "loans.h"

#include "arguments.h"
#include "slots.h"

void loans_start(struct trace_event *call)
{
    struct event_loans *loans = &call->loans;

    loans->count = 0;
    loans->event = NULL;
    loans->retiring = NULL;
    loans->pin = NULL;
    loans->verdict = PENDING_FREE;
    loans->is_timed_unasked = loans->was_awaited = false;
    loans->late_failure = CL_SUCCESS;
}

void loans_replace(struct trace_event *call, int index, uint64_t word)
{
    struct event_loans *loans = &call->loans;

    loans->replaced[loans->count].index = index;
    loans->replaced[loans->count++].word = call->args[index];
    call->args[index] = word;
}

/* clEnqueueMarker has no wait list, and fails without an event. */
void loans_borrow_event(struct trace_event *call)
{
    int index = call->function->event;

    if (index >= 0 && call->function->wait_list >= 0 && !call->args[index] && call->platform)
        loans_replace(call, index, (uintptr_t)&call->loans.event);
}

cl_event loans_event(const struct trace_event *call)
{
    if (call->has_failed || call->function->event < 0)
        return NULL;

    struct values given = arguments_output(call, call->function->event);
    if (!given.count)
        return call->loans.event;
    return *(const cl_event *)given.data;
}

void loans_undo(struct trace_event *call)
{
    struct event_loans *loans = &call->loans;

    for (; loans->count; loans->count--)
        call->args[loans->replaced[loans->count - 1].index] =
            loans->replaced[loans->count - 1].word;
}

void loans_end(struct trace_event *call)
{
    if (call->loans.event)
        PLATFORM_CALL(call->platform, clReleaseEvent)(call->loans.event);
}
