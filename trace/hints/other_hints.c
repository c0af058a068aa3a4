/* Mistakes that can be made with many kinds of object, and functions that a driver lacks. */
#include "events/arguments.h"
#include "events/setup.h"
#include "questions.h"
#include "rules.h"
#include "slots.h"
#include "text.h"

void hint_missing_function(const struct trace_event *call)
{
    const struct api_function *function = &api_functions[call->index];
    const char *way = trace_setup.below.way_round(call->platform, (enum api_slot)call->index);
    int has = call->platform->version;

    if (call->served == TRACE_SERVED_FALLBACK) {
        hint(call, "the driver lacks this function, and the request could not be made through %s",
             way);
        return;
    }
    if (function->version > has)
        hint(call, "%s came with OpenCL %d.%d, and this driver reports %d.%d", function->name,
             function->version / 100, function->version % 100 / 10, has / 100, has % 100 / 10);
    else
        hint(call, "%s", slots_reason((enum slot_state)call->platform->slots[call->index]));
    if (way)
        hint(call, "CLSHIM_FALLBACK=1 serves it through %s", way);
}

static const char *label_of(const struct trace_event *call, const void *handle,
                            const char *otherwise)
{
    const struct object_name *name = event_find(call, handle);

    if (!name)
        return otherwise;
    return name->label;
}

void hint_profiling(const struct trace_event *call)
{
    cl_event event = event_pointer(call, 0);
    cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
    cl_command_queue queue = NULL;
    cl_int status = CL_COMPLETE;

    if (!question_ask(call, API_clGetEventInfo, event, NULL, CL_EVENT_COMMAND_QUEUE, sizeof(void *),
                      (void *)&queue))
        return;
    question_ask(call, API_clGetCommandQueueInfo, queue, NULL, CL_QUEUE_PROPERTIES,
                 sizeof properties, &properties);
    if (!queue) {
        hint(call, "a user event has no profiling information");
        return;
    }
    if (!(properties & CL_QUEUE_PROFILING_ENABLE)) {
        hint(call, "%s was created without CL_QUEUE_PROFILING_ENABLE",
             label_of(call, queue, "its queue"));
        return;
    }
    question_ask(call, API_clGetEventInfo, event, NULL, CL_EVENT_COMMAND_EXECUTION_STATUS,
                 sizeof status, &status);
    if (status > CL_COMPLETE)
        hint(call, "the command has not finished; wait for its event first");
}

/* An object, with its context. The labels are copied, since one look-up ends the last. */
struct member {
    cl_context context;
    char label[OBJECTS_LABEL_SIZE];
    char context_label[OBJECTS_LABEL_SIZE];
};

static void find_context(const struct trace_event *call, void *handle, struct member *member)
{
    static const struct {
        uint8_t type, slot;
        uint16_t query;
    } ways[] = {
        {TRACE_TYPE_queue, API_clGetCommandQueueInfo, CL_QUEUE_CONTEXT},
        {TRACE_TYPE_mem, API_clGetMemObjectInfo, CL_MEM_CONTEXT},
        {TRACE_TYPE_kernel, API_clGetKernelInfo, CL_KERNEL_CONTEXT},
        {TRACE_TYPE_event, API_clGetEventInfo, CL_EVENT_CONTEXT},
    };
    const struct object_name *name = event_find(call, handle);

    member->context = NULL;
    if (!name || name->platform != call->platform || objects_has(name->object, OBJECT_RELEASED))
        return;
    memcpy(member->label, name->label, sizeof member->label);

    uint8_t type = name->type;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (ways[i].type == type)
            member->context = question_handle(call, ways[i].slot, handle, ways[i].query);
    }

    struct text text = TEXT_IN(member->context_label);
    text_add(&text, label_of(call, member->context, "another context"));
    text_string(&text);
}

/* `first` is the first object of the call whose context is known. */
static void compare_context(const struct trace_event *call, void *handle, struct member *first)
{
    struct member other;

    if (!first->context) {
        find_context(call, handle, first);
        return;
    }
    find_context(call, handle, &other);
    if (other.context && other.context != first->context)
        hint(call, "%s belongs to %s, and %s to %s", other.label, other.context_label, first->label,
             first->context_label);
}

void hint_other_context(const struct trace_event *call)
{
    struct member first = {0};

    for (int i = 0; i < call->function->inputs; i++) {
        const struct trace_param *param = &call->params[i];

        if (param->value != TRACE_VALUE_OBJECT)
            continue;
        if (param->form == TRACE_FORM_PLAIN)
            compare_context(call, event_pointer(call, i), &first);
        if (param->form != TRACE_FORM_LIST)
            continue;

        struct values list = arguments_input(call, i);
        for (size_t k = 0; k < list.count && k < RECORD_LIST_LIMIT; k++)
            compare_context(call, (void *)(uintptr_t)values_word(&list, k), &first);
    }
}

static unsigned count_devices(const struct trace_event *call, cl_device_type type)
{
    cl_uint count = 0;

    if (PLATFORM_CALL(call->platform, clGetDeviceIDs)(call->platform->id, type, 0, NULL, &count))
        return 0;
    return count;
}

void hint_device_types(const struct trace_event *call)
{
    hint(call, "the platform's devices are: %u GPU, %u CPU, %u accelerator",
         count_devices(call, CL_DEVICE_TYPE_GPU), count_devices(call, CL_DEVICE_TYPE_CPU),
         count_devices(call, CL_DEVICE_TYPE_ACCELERATOR));
}

/* For the queries that have the form of clGetDeviceInfo or of clGetProgramBuildInfo. */
void hint_short_answer(const struct trace_event *call)
{
    int buffer = call->function->buffer;
    void *device = NULL;

    if (buffer < 0 || call->index >= API_SLOT_COUNT || !call->args[buffer] ||
        call->params[buffer].form != TRACE_FORM_OUT_ANSWER ||
        call->params[0].value != TRACE_VALUE_OBJECT)
        return;
    if (call->function->count == 6 && call->params[1].value == TRACE_VALUE_OBJECT)
        device = question_subject(call, 1, TRACE_TYPE_device);

    size_t room = (size_t)event_word(call, call->params[buffer].count);
    cl_uint name = (cl_uint)event_word(call, call->params[buffer].query);
    size_t needed = question_ask(call, (enum api_slot)call->index, event_pointer(call, 0), device,
                                 name, 0, NULL);
    if (needed > room)
        hint(call, "the answer takes %zu bytes, and there is room for %zu", needed, room);
}
