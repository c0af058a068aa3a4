#include "unfinished.h"

#include "calls.h"
#include "check.h"
#include "events/loans.h"
#include "events/setup.h"
#include "pending.h"

const struct pending_shape *unfinished_shape(size_t index)
{
    if (index < API_SLOT_COUNT)
        return pending_shape_of_slot((enum api_slot)index);
    return pending_shape_of_extension(trace_functions[index].name);
}

bool unfinished_may_ask(const struct trace_thread *thread)
{
    return !thread_is_nested(thread) && !pending_is_in_callback();
}

static void before(struct trace_event *call)
{
    struct pending_call *seen = &call->loans.pending;

    *seen = (struct pending_call){
        .shape = unfinished_shape(call->index),
        .args = call->args,
        .pin = call->loans.pin,
    };
    if (trace_setup.syncs)
        pending_before(seen);
    else
        pending_wrap_callback(seen);
    for (unsigned i = 0; i < seen->change_count; i++)
        loans_replace(call, seen->changes[i].index, seen->changes[i].word);
}

static void returned(struct trace_event *call)
{
    struct pending_call *seen = &call->loans.pending;

    if (trace_setup.syncs)
        pending_after(seen, !call->has_failed, (void *)(uintptr_t)call->result);
    else
        pending_end_wrapping(seen, !call->has_failed);
}

static bool follows(size_t index)
{
    const struct pending_shape *shape = unfinished_shape(index);

    return shape && (trace_setup.syncs || shape->callback_kind);
}

static bool is_wanted(const struct trace_format *format)
{
    return trace_setup.profiles || trace_setup.syncs || format->is_timeline;
}

const struct trace_check unfinished_check = {
    .is_wanted = is_wanted, .follows = follows, .before = before, .returned = returned};
