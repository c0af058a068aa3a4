/* Finds the time that commands take on their device: all of them for a profile, and for a timeline
 * those that the program could have timed itself. */
#include "check.h"
#include "commands.h"
#include "events/filter.h"
#include "events/loans.h"
#include "events/setup.h"
#include "formats/formats.h"
#include "timed_commands.h"
#include "profile.h"
#include "slots.h"
#include "totals/sheets.h"

/* Asking after a command can cost as much as enqueueing it. */
enum {
    POLL_EVERY = 1024,
    POLL_EVERY_NS = 20 * 1000 * 1000,
};

static void on_times(struct trace_thread *thread, const struct device_span *span)
{
    if (formats_chosen.span)
        formats_chosen.span(thread, span);
    if (trace_setup.profiles && commands_do_work(span->function))
        profile_add_command(span);
}

/* Inside a callback, the driver may hold an event's lock. */
static void collect(const struct trace_event *call, struct timed_queue *queue)
{
    if (!thread_is_nested(call->thread))
        pending_collect(call->thread, queue, on_times);
}

static void poll_now_and_then(const struct trace_event *call, struct timed_queue *queue)
{
    uint64_t now_ns = call->thread->writer.now_ns;

    if (++queue->unpolled < POLL_EVERY && now_ns - queue->polled_ns < POLL_EVERY_NS)
        return;
    queue->unpolled = 0;
    queue->polled_ns = now_ns;
    collect(call, queue);
}

/* A command buffer is enqueued with no queue as its first argument. */
static const struct object_name *queue_of(const struct trace_event *call, cl_event event)
{
    cl_command_queue queue = event_pointer(call, 0);

    if (call->params[0].value != TRACE_VALUE_OBJECT) {
        queue = NULL;
        if (event)
            PLATFORM_CALL(call->platform, clGetEventInfo)
        (event, CL_EVENT_COMMAND_QUEUE, sizeof(void *), &queue, NULL);
    }

    const struct object_name *name = event_find(call, queue);
    return name && name->type == TRACE_TYPE_queue && name->object->timing ? name : NULL;
}

static void note_untimed(const struct trace_event *call)
{
    static atomic_bool has_advised;

    if (!commands_do_work(call->index))
        return;
    if (trace_setup.profiles)
        profile_add_untimed();
    else if (!has_advised && !atomic_exchange(&has_advised, true))
        formats_note(call, "advice", "%s", sheets_advice);
}

static void follow_event(struct trace_event *call, struct timed_queue *queue, cl_event event,
                         const struct device_span *span)
{
    if (event == call->loans.event) {
        if (pending_add(queue, call->platform, event, NULL, span))
            call->loans.event = NULL;
        return;
    }
    if (PLATFORM_CALL(call->platform, clRetainEvent)(event) != CL_SUCCESS)
        return;

    const struct object_name *name = event_find(call, event);
    if (!pending_add(queue, call->platform, event, name ? name->object : NULL, span))
        PLATFORM_CALL(call->platform, clReleaseEvent)(event);
}

static void note_command(struct trace_event *call)
{
    cl_event event = loans_event(call);
    const struct object_name *name = queue_of(call, event);
    struct timed_queue *queue = name ? name->object->timing : NULL;

    if (!event || !queue) {
        note_untimed(call);
        return;
    }

    struct device_span span = {
        .device = queue->device,
        .tag = call->tag,
        .queue = name->serial,
        .function = call->index,
        .seq = call->seq,
        .enqueued_ns = call->start_ns,
        .tid = call->thread->tid,
    };
    span.name = commands_name(call);
    commands_measure(call, &span);
    if (formats_chosen.queue && !queue->is_announced &&
        !atomic_exchange(&queue->is_announced, true))
        formats_chosen.queue(call, span.queue);
    follow_event(call, queue, event, &span);
    call->thread->last_queue = queue;
    poll_now_and_then(call, queue);
}

static bool is_build(size_t index)
{
    return index == API_clBuildProgram || index == API_clCompileProgram ||
           index == API_clLinkProgram;
}

static void before(struct trace_event *call)
{
    if (trace_setup.profiles && commands_do_work(call->index))
        loans_borrow_event(call);
    if (call->index == API_clReleaseCommandQueue && call->object && queue_of(call, NULL) &&
        objects_has_one_reference(call->object))
        call->loans.retiring = atomic_exchange(&call->object->timing, NULL);
}

/* Our own reference is none of the program's business. */
static void returned(struct trace_event *call)
{
    if (call->index != API_clGetEventInfo || call->has_failed || !call->args[3] ||
        event_word(call, 1) != CL_EVENT_REFERENCE_COUNT)
        return;

    const struct object_name *name = event_find(call, event_pointer(call, 0));
    cl_uint *count = event_pointer(call, 3);
    if (name && name->object->timing && *count > 1)
        --*count;
}

static void after(struct trace_event *call)
{
    if (call->loans.retiring)
        pending_retire_queue(call->loans.retiring);
    if (is_build(call->index))
        profile_add_build(call);
    if (call->has_failed)
        return;
    if (call->index == API_clFinish) {
        const struct object_name *name = queue_of(call, NULL);

        collect(call, name ? name->object->timing : NULL);
    } else if (call->index == API_clWaitForEvents) {
        collect(call, call->thread->last_queue);
    } else if (call->index == API_clReleaseCommandQueue || call->index == API_clReleaseContext) {
        collect(call, NULL);
    } else if (call->function->event >= 0 &&
               (trace_setup.profiles || (call->is_shown && !trace_filter.wants_only_errors))) {
        note_command(call);
    }
}

/* If exit was called from within a driver, that driver is in no state to be asked. */
static void at_exit(struct trace_thread *thread)
{
    if (!thread_is_nested(thread))
        pending_collect_all(thread, on_times);
}

static void finish(struct trace_thread *thread)
{
    if (trace_setup.profiles)
        profile_write(thread, pending_missed());
}

static void after_fork_in_child(void)
{
    pending_after_fork_in_child();
    profile_after_fork_in_child();
}

static bool follows(size_t index)
{
    return trace_functions[index].event >= 0 || index == API_clFinish ||
           index == API_clWaitForEvents || index == API_clGetEventInfo ||
           index == API_clReleaseCommandQueue || index == API_clReleaseContext ||
           (trace_setup.profiles && is_build(index));
}

static bool is_wanted(const struct trace_format *format)
{
    return trace_setup.profiles || format->is_timeline;
}

const struct trace_check device_times_check = {
    .is_wanted = is_wanted,
    .follows = follows,
    .before = before,
    .returned = returned,
    .after = after,
    .at_exit = at_exit,
    .finish = finish,
    .after_fork_in_child = after_fork_in_child,
};
