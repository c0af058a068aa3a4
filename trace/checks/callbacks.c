/* Knows when the program is in a callback for an event, where the driver may hold that event's
 * lock. Waiting for a command there, or asking after that one from any thread, could deadlock. */
#include "check.h"
#include "events/loans.h"
#include "events/setup.h"
#include "heap.h"
#include "timed_commands.h"

/* The arguments of clSetEventCallback. */
enum {
    FUNCTION = 2,
    DATA = 3,
};

struct callback {
    api_event_notify_fn function;
    void *data;
    struct command *held;
};

static void end_callback(struct callback *callback)
{
    if (callback->held)
        pending_let_go(callback->held);
    free(callback);
}

static void CL_CALLBACK call_back(cl_event event, cl_int status, void *data)
{
    struct callback *callback = data;
    struct trace_thread *thread = thread_enter();

    if (thread)
        thread_pause(thread);
    callback->function(event, status, callback->data);
    if (thread) {
        thread_resume(thread);
        thread_leave(thread);
    }
    end_callback(callback);
}

static void before(struct trace_event *call)
{
    const struct object_name *name = event_find(call, event_pointer(call, 0));
    struct callback *callback = call->args[FUNCTION] ? heap_get(sizeof *callback) : NULL;

    if (!callback)
        return;
    *callback = (struct callback){
        .function = (api_event_notify_fn)(uintptr_t)call->args[FUNCTION],
        .data = event_pointer(call, DATA),
        .held = name && name->type == TRACE_TYPE_event ? pending_hold(name->object) : NULL,
    };
    call->loans.callback = callback;
    loans_replace(call, FUNCTION, (uintptr_t)call_back);
    loans_replace(call, DATA, (uintptr_t)callback);
}

static void returned(struct trace_event *call)
{
    if (call->has_failed && call->loans.callback)
        end_callback(call->loans.callback);
}

static bool follows(size_t index)
{
    return index == API_clSetEventCallback;
}

static bool is_wanted(const struct trace_format *format)
{
    return trace_setup.profiles || trace_setup.syncs || format->is_timeline;
}

const struct trace_check callbacks_check = {
    .is_wanted = is_wanted, .follows = follows, .before = before, .returned = returned};
