#include "hints.h"

#include "build_log.h"
#include "check.h"
#include "formats/formats.h"
#include "hints/context_messages.h"
#include "hints/rules.h"

enum {
    ANY = UINT8_MAX
};

/* Drivers do not agree on the status for every mistake, so a rule may have several rows. */
static const struct {
    uint8_t function;
    int8_t status;
    void (*explain)(const struct trace_event *call);
} rules[] = {
    {ANY, CL_INVALID_ARG_INDEX, hint_argument_index},
    {API_clSetKernelArg, CL_INVALID_ARG_SIZE, hint_argument_form},
    {API_clSetKernelArg, CL_INVALID_ARG_VALUE, hint_argument_form},
    {API_clSetKernelArg, CL_SUCCESS, hint_local_argument},
    {ANY, CL_INVALID_KERNEL_ARGS, hint_unset_arguments},
    {API_clEnqueueNDRangeKernel, CL_INVALID_WORK_GROUP_SIZE, hint_work_group},
    {API_clEnqueueNDRangeKernel, CL_INVALID_WORK_ITEM_SIZE, hint_work_group},
    {API_clEnqueueNDRangeKernel, CL_OUT_OF_RESOURCES, hint_local_memory},

    {ANY, CL_INVALID_VALUE, hint_buffer_range},
    {ANY, CL_INVALID_BUFFER_SIZE, hint_buffer_size},
    {ANY, CL_INVALID_HOST_PTR, hint_host_pointer},
    {API_clCreateSubBuffer, CL_MISALIGNED_SUB_BUFFER_OFFSET, hint_sub_buffer},
    {API_clCreateSubBuffer, CL_INVALID_VALUE, hint_sub_buffer},
    {ANY, CL_IMAGE_FORMAT_NOT_SUPPORTED, hint_image_format},
    {ANY, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, hint_image_format},
    {ANY, CL_INVALID_OPERATION, hint_image_format},

    {API_clCreateKernel, CL_INVALID_KERNEL_NAME, hint_kernel_names},
    {ANY, CL_INVALID_PROGRAM_EXECUTABLE, hint_never_built},
    {API_clBuildProgram, CL_INVALID_BUILD_OPTIONS, hint_build_options},
    {API_clCompileProgram, CL_INVALID_COMPILER_OPTIONS, hint_build_options},
    {API_clLinkProgram, CL_LINK_PROGRAM_FAILURE, hint_no_linked_program},

    {API_clGetEventProfilingInfo, CL_PROFILING_INFO_NOT_AVAILABLE, hint_profiling},
    {ANY, CL_INVALID_CONTEXT, hint_other_context},
    {API_clGetDeviceIDs, CL_DEVICE_NOT_FOUND, hint_device_types},
    {API_clCreateContextFromType, CL_DEVICE_NOT_FOUND, hint_device_types},
    {ANY, CL_INVALID_VALUE, hint_short_answer},
};

_Static_assert((int)API_SLOT_COUNT < (int)ANY, "a rule has one byte for its function");

/* A build with a callback reports no failure itself, so the log also follows the first use. */
static cl_program program_at_fault(const struct trace_event *call)
{
    bool is_build = call->index == API_clBuildProgram || call->index == API_clCompileProgram;
    bool is_use = call->index == API_clCreateKernel || call->index == API_clCreateKernelsInProgram;

    if (call->index == API_clLinkProgram)
        return (cl_program)(uintptr_t)call->result;
    if ((is_build && call->status != CL_INVALID_PROGRAM && call->status != CL_INVALID_OPERATION) ||
        (is_use && call->status == CL_INVALID_PROGRAM_EXECUTABLE))
        return event_pointer(call, 0);
    return NULL;
}

static void apply_rules(const struct trace_event *call)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        bool is_for_function = rules[i].function == ANY || rules[i].function == call->index;

        if (is_for_function && rules[i].status == call->status)
            rules[i].explain(call);
    }
}

void hints_explain(const struct trace_event *call)
{
    bool has_no_way = call->served == TRACE_SERVED_FALLBACK && call->status == CL_INVALID_OPERATION;

    if (!call->platform || !formats_chosen.note)
        return;
    call->thread->writer.is_asking = true;
    if (call->served == TRACE_SERVED_STUB || has_no_way) {
        hint_missing_function(call);
    } else {
        apply_rules(call);
        build_log_write(call, program_at_fault(call));
    }
    call->thread->writer.is_asking = false;
}

/* Without a trace, nobody has asked for the driver's messages. */
static bool follows(size_t index)
{
    return formats_chosen.begin &&
           (index == API_clCreateContext || index == API_clCreateContextFromType);
}

static bool is_wanted(const struct trace_format *format)
{
    return format->note != NULL;
}

const struct trace_check hints_check = {
    .is_wanted = is_wanted,
    .follows = follows,
    .before = context_messages_listen,
    .explain = hints_explain,
};
