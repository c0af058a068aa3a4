/* Finds the time that commands take on their device: all of them for a profile, and for a timeline
 * those that the program could have timed itself. */
#include "check.h"
#include "commands.h"
#include "events/filter.h"
#include "events/loans.h"
#include "events/setup.h"
#include "formats/formats.h"
#include "profile.h"
#include "slots.h"
#include "timed_commands.h"
#include "totals/sheets.h"
#include "unfinished.h"

/* The arguments of clGetEventInfo, and the function of clSetEventCallback. */
enum {
    NAME = 1,
    VALUE = 3,
    EVENT_CALLBACK = 2,
};

/* NULL unless the queue keeps times. A command buffer has no queue as its first argument. */
static const struct object_name *queue_of(const struct trace_event *call, cl_event event)
{
    cl_command_queue queue = event_pointer(call, 0);

    if (call->params[0].value != TRACE_VALUE_OBJECT) {
        api_clGetEventInfo ask = PLATFORM_CALL(call->platform, clGetEventInfo);

        queue = NULL;
        if (event)
            ask(event, CL_EVENT_COMMAND_QUEUE, sizeof(void *), &queue, NULL);
    }

    const struct object_name *name = event_find(call, queue);
    if (!name || name->type != TRACE_TYPE_queue || !name->object->timing)
        return NULL;
    return name;
}

static void advise_profile(const struct trace_event *call)
{
    static atomic_bool has_advised;

    if (trace_setup.profiles || !commands_do_work(call->index))
        return;
    if (!has_advised && !atomic_exchange(&has_advised, true))
        formats_note(call, "advice", "%s", sheets_advice);
}

static void follow_event(struct trace_event *call, struct timed_queue *queue, cl_event event,
                         const struct device_span *span)
{
    if (event == call->loans.event) {
        if (timed_add(call, queue, event, NULL, span))
            call->loans.event = NULL;
        return;
    }
    if (PLATFORM_CALL(call->platform, clRetainEvent)(event) != CL_SUCCESS)
        return;

    const struct object_name *name = event_find(call, event);
    struct trace_object *object = NULL;
    if (name)
        object = name->object;
    if (!timed_add(call, queue, event, object, span))
        PLATFORM_CALL(call->platform, clReleaseEvent)(event);
}

static void note_command(struct trace_event *call)
{
    cl_event event = loans_event(call);
    const struct object_name *name = queue_of(call, event);
    struct timed_queue *queue = NULL;

    if (trace_setup.profiles && commands_do_work(call->index))
        profile_expect_command();
    if (name)
        queue = name->object->timing;
    if (!event || !queue) {
        advise_profile(call);
        return;
    }

    struct device_span span = {
        .device = queue->device,
        .tag = call->tag,
        .queue = name->serial,
        .function = call->index,
        .seq = call->seq,
        .enqueued_ns = call->start_ns,
        .returned_ns = thread_now_ns(call->thread),
        .tid = call->thread->tid,
    };
    span.name = commands_name(call);
    commands_measure(call, &span);
    follow_event(call, queue, event, &span);
}

static bool is_build(size_t index)
{
    return index == API_clBuildProgram || index == API_clCompileProgram ||
           index == API_clLinkProgram;
}

static bool sets_destructor(size_t index)
{
    return index == API_clSetMemObjectDestructorCallback ||
           index == API_clSetContextDestructorCallback || index == API_clSetProgramReleaseCallback;
}

/* Whether the call takes or gives back memory that an event of ours may be keeping. */
static bool concerns_memory(size_t index)
{
    const struct trace_function *function = &trace_functions[index];

    if (function->result == TRACE_VALUE_OBJECT && function->result_type == TRACE_TYPE_mem)
        return true;
    return index == API_clReleaseMemObject || index == API_clReleaseCommandQueue ||
           index == API_clReleaseContext;
}

static void pin_event(struct trace_event *call)
{
    const struct object_name *name = event_find(call, event_pointer(call, 0));

    if (name && name->type == TRACE_TYPE_event && call->args[EVENT_CALLBACK])
        call->loans.pin = timed_pin_event(name->object);
}

static void before(struct trace_event *call)
{
    if (call->function->event >= 0) {
        if (trace_setup.profiles && commands_do_work(call->index))
            loans_borrow_event(call);
    } else if (call->index == API_clSetEventCallback) {
        pin_event(call);
    } else if (sets_destructor(call->index) && call->args[1]) {
        call->loans.pin = timed_pin_destructor();
        timed_collect(call->thread, TIMED_THOROUGHLY);
    } else if (concerns_memory(call->index)) {
        timed_collect(call->thread, TIMED_GLANCE);
    }
    if (call->index == API_clReleaseCommandQueue && call->object && queue_of(call, NULL) &&
        objects_has_one_reference(call->object))
        call->loans.retiring = atomic_exchange(&call->object->timing, NULL);
}

static bool has_answered(const struct trace_event *call, cl_event_info name)
{
    return call->index == API_clGetEventInfo && !call->has_failed && call->args[VALUE] &&
           event_word(call, NAME) == name;
}

/* Our own reference is none of the program's business. */
static void returned(struct trace_event *call)
{
    if (!has_answered(call, CL_EVENT_REFERENCE_COUNT))
        return;

    const struct object_name *name = event_find(call, event_pointer(call, 0));
    cl_uint *count = event_pointer(call, VALUE);
    if (name && name->object->timing && *count > 1)
        --*count;
}

/* Whether the program now knows that some command is over. */
static bool has_waited(const struct trace_event *call)
{
    if (call->index == API_clFinish || call->index == API_clWaitForEvents)
        return true;
    if (has_answered(call, CL_EVENT_COMMAND_EXECUTION_STATUS))
        return *(const cl_int *)event_pointer(call, VALUE) <= CL_COMPLETE;
    if (call->function->event < 0)
        return false;

    const struct pending_shape *shape = unfinished_shape(call->index);
    return shape && shape->blocking && (cl_bool)call->args[shape->blocking];
}

static void after(struct trace_event *call)
{
    bool is_timed = trace_setup.profiles || (call->is_shown && !trace_filter.wants_only_errors);

    if (call->loans.retiring) {
        timed_retire_queue(call->loans.retiring);
        timed_collect(call->thread, TIMED_AFTER_WAIT);
    }
    if (is_build(call->index))
        profile_add_build(call);
    if (call->function->event >= 0 && !call->has_failed && is_timed)
        note_command(call);
    if (has_waited(call))
        timed_collect(call->thread, TIMED_AFTER_WAIT);
}

static void finish(struct trace_thread *thread)
{
    if (trace_setup.profiles)
        profile_write(thread);
}

static void after_fork_in_child(void)
{
    timed_after_fork_in_child();
    profile_after_fork_in_child();
}

static bool follows(size_t index)
{
    if (is_build(index))
        return trace_setup.profiles;
    return trace_functions[index].event >= 0 || index == API_clFinish ||
           index == API_clWaitForEvents || index == API_clGetEventInfo ||
           index == API_clSetEventCallback || sets_destructor(index) || concerns_memory(index);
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
    .at_exit = timed_collect_all,
    .finish = finish,
    .after_fork_in_child = after_fork_in_child,
};
