/* Makes queues keep times for a profile, and shows the program the queues that it asked for. */
#include "check.h"
#include "events/arguments.h"
#include "events/devices.h"
#include "events/loans.h"
#include "events/setup.h"
#include "slots.h"
#include "timed_commands.h"

/* Each function that makes a queue takes a context, a device, and then its properties. */
enum {
    DEVICE = 1,
    PROPERTIES = 2,
};

/* The arguments of a query. */
enum {
    NAME = 1,
    ROOM,
    VALUE,
    SIZE_RET,
};

static atomic_bool has_unasked;

static bool makes_queue(const struct trace_function *function)
{
    return function->result == TRACE_VALUE_OBJECT && function->result_type == TRACE_TYPE_queue;
}

/* Copies the program's list, and returns its length with the final zero; or SIZE_MAX if it cannot
 * be read or leaves no room for another pair. */
static size_t copy_list(const struct trace_event *call, cl_queue_properties *list)
{
    const cl_queue_properties *given = event_pointer(call, PROPERTIES);
    const size_t room = (EVENT_MOST_PROPERTIES - 2) * sizeof *given;

    list[0] = 0;
    if (!given)
        return 0;

    size_t readable = os_readable(given, room) / sizeof *given;
    for (size_t i = 0; i < readable; i++) {
        list[i] = given[i];
        if (i % 2 == 0 && !given[i])
            return i + 1;
    }
    return SIZE_MAX;
}

static bool lacks_times(cl_command_queue_properties bits)
{
    return !(bits & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

static bool ask_for_times(struct trace_event *call)
{
    cl_queue_properties *list = call->loans.properties;

    if (call->params[PROPERTIES].form == TRACE_FORM_PLAIN) {
        if (!lacks_times(call->args[PROPERTIES]))
            return false;
        loans_replace(call, PROPERTIES, call->args[PROPERTIES] | CL_QUEUE_PROFILING_ENABLE);
        return true;
    }
    if (copy_list(call, list) == SIZE_MAX)
        return false;
    while (*list && *list != CL_QUEUE_PROPERTIES)
        list += 2;
    if (!*list)
        memcpy(list, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0}, 3 * sizeof *list);
    if (!lacks_times(list[1]))
        return false;
    list[1] |= CL_QUEUE_PROFILING_ENABLE;
    loans_replace(call, PROPERTIES, (uintptr_t)call->loans.properties);
    return true;
}

static void note_queue(const struct trace_event *call, cl_command_queue handle)
{
    api_clGetCommandQueueInfo ask = PLATFORM_CALL(call->platform, clGetCommandQueueInfo);
    cl_command_queue_properties bits = 0;

    ask(handle, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL);

    const char *device = devices_label(call->platform, event_pointer(call, DEVICE));
    const struct object_name *name = event_find(call, handle);
    if (!name || name->object->timing)
        return;
    if (call->loans.is_timed_unasked) {
        name->object->flags |= OBJECT_TIMED_UNASKED;
        has_unasked = true;
    }

    if (!(bits & CL_QUEUE_PROFILING_ENABLE))
        return;

    struct timed_queue *queue = timed_new_queue();
    if (!queue)
        return;
    queue->device = device;
    queue->is_in_order = !(bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    queue->property_count = 0;
    if (call->loans.is_timed_unasked && call->params[PROPERTIES].form != TRACE_FORM_PLAIN)
        queue->property_count = copy_list(call, queue->properties);
    name->object->timing = queue;
}

/* NULL unless the queue keeps times only because we asked. */
static struct trace_object *if_unasked(const struct trace_event *call, const void *queue)
{
    if (!has_unasked)
        return NULL;

    const struct object_name *name = event_find(call, queue);
    if (!name || !objects_has(name->object, OBJECT_TIMED_UNASKED))
        return NULL;
    return name->object;
}

static bool is_secret_event(const struct trace_event *call)
{
    api_clGetEventInfo ask = PLATFORM_CALL(call->platform, clGetEventInfo);
    cl_command_queue queue = NULL;

    if (has_unasked)
        ask(event_pointer(call, 0), CL_EVENT_COMMAND_QUEUE, sizeof(void *), &queue, NULL);
    return queue && if_unasked(call, queue);
}

/* The driver still judges the query, but writes nothing that the program sees. */
static void withhold_answer(struct trace_event *call)
{
    loans_replace(call, ROOM, 0);
    loans_replace(call, VALUE, 0);
    loans_replace(call, SIZE_RET, (uintptr_t)&call->loans.size);
    call->loans.is_timed_unasked = true;
}

/* OpenCL 1.0 can switch times on and off. They stay on for as long as we want them. */
static void set_property(struct trace_event *call)
{
    const struct object_name *name = event_find(call, event_pointer(call, 0));
    bool is_enabling = (cl_bool)call->args[2];

    call->loans.is_timed_unasked = if_unasked(call, event_pointer(call, 0)) != NULL;
    if (!name || !name->object->timing || !(call->args[1] & CL_QUEUE_PROFILING_ENABLE))
        return;
    if (is_enabling)
        name->object->flags &= ~(unsigned)OBJECT_TIMED_UNASKED;
    else if (call->loans.is_timed_unasked)
        loans_replace(call, 1, call->args[1] & ~(uint64_t)CL_QUEUE_PROFILING_ENABLE);
}

static void before(struct trace_event *call)
{
    if (makes_queue(call->function)) {
        call->loans.is_timed_unasked = trace_setup.profiles && ask_for_times(call);
    } else if (call->index == API_clSetCommandQueueProperty) {
        set_property(call);
    } else if (call->index == API_clGetEventProfilingInfo) {
        if (is_secret_event(call))
            withhold_answer(call);
    } else if (event_word(call, NAME) == CL_QUEUE_PROPERTIES_ARRAY &&
               if_unasked(call, event_pointer(call, 0))) {
        withhold_answer(call);
    }
}

static void answer_list(struct trace_event *call, const struct timed_queue *queue)
{
    size_t size = 0;
    size_t *size_ret = event_pointer(call, SIZE_RET);

    if (queue)
        size = queue->property_count * sizeof queue->properties[0];
    if (call->args[VALUE] && event_word(call, ROOM) < size) {
        event_set_status(call, CL_INVALID_VALUE);
        return;
    }
    if (call->args[VALUE] && size)
        memcpy(event_pointer(call, VALUE), queue->properties, size);
    if (size_ret)
        *size_ret = size;
}

static void clear_bit(void *bits)
{
    if (bits)
        *(cl_command_queue_properties *)bits &= ~(cl_ulong)CL_QUEUE_PROFILING_ENABLE;
}

static void returned(struct trace_event *call)
{
    if (call->has_failed || makes_queue(call->function))
        return;

    const struct trace_object *queue = if_unasked(call, event_pointer(call, 0));
    if (call->index == API_clSetCommandQueueProperty) {
        if (call->loans.is_timed_unasked)
            clear_bit(event_pointer(call, 3));
        return;
    }
    if (call->index == API_clGetEventProfilingInfo && call->loans.is_timed_unasked)
        event_set_status(call, CL_PROFILING_INFO_NOT_AVAILABLE);
    else if (queue && call->loans.is_timed_unasked)
        answer_list(call, queue->timing);
    else if (queue && event_word(call, NAME) == CL_QUEUE_PROPERTIES)
        clear_bit(event_pointer(call, VALUE));
}

static void after(struct trace_event *call)
{
    if (makes_queue(call->function) && call->result && !call->has_failed)
        note_queue(call, (cl_command_queue)(uintptr_t)call->result);
}

static bool follows(size_t index)
{
    if (makes_queue(&trace_functions[index]))
        return true;
    return trace_setup.profiles &&
           (index == API_clGetCommandQueueInfo || index == API_clGetEventProfilingInfo ||
            index == API_clSetCommandQueueProperty);
}

static bool is_wanted(const struct trace_format *format)
{
    return trace_setup.profiles || format->is_timeline;
}

const struct trace_check queues_check = {
    .is_wanted = is_wanted,
    .follows = follows,
    .before = before,
    .returned = returned,
    .after = after,
};
