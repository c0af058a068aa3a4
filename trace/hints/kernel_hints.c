/* Mistakes in a kernel's arguments and in the sizes of its launch. */
#include "context_messages.h"
#include "events/arguments.h"
#include "events/filter.h"
#include "questions.h"
#include "rules.h"
#include "slots.h"
#include "text.h"

/* The arguments of clSetKernelArg, and those of clEnqueueNDRangeKernel. */
enum {
    INDEX = 1,
    SIZE = 2,
    VALUE = 3,
    GLOBAL_SIZES = 4,
    LOCAL_SIZES = 5,
};

enum {
    LARGEST_VALUE = 128, /* a double16 */
    ODD_SIZE = 77,       /* which only local memory can have */
};

static cl_kernel kernel_of(const struct trace_event *call)
{
    if (call->function->kernel < 0)
        return NULL;
    return question_subject(call, call->function->kernel, TRACE_TYPE_kernel);
}

static const char *name_of_kernel(const struct trace_event *call)
{
    const struct object_name *name = event_kernel(call);

    if (!name || !name->kernel)
        return "the kernel";
    return name->kernel;
}

static bool count_arguments(const struct trace_event *call, cl_uint *count)
{
    return question_ask(call, API_clGetKernelInfo, kernel_of(call), NULL, CL_KERNEL_NUM_ARGS,
                        sizeof *count, count);
}

static const char *plural(unsigned count)
{
    if (count == 1)
        return "";
    return "s";
}

/* "argument 1 (factor)", or as much of it as the driver tells. */
static const char *describe_argument(const struct trace_event *call, cl_uint index,
                                     struct text *text)
{
    char name[64] = "";

    PLATFORM_CALL(call->platform, clGetKernelArgInfo)
    (kernel_of(call), index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    text_add_format(text, "argument %u", (unsigned)index);
    if (*name)
        text_add_format(text, " (%s)", name);
    return text_string(text);
}

void hint_argument_index(const struct trace_event *call)
{
    unsigned index = (unsigned)event_word(call, INDEX);
    cl_uint count;

    if (call->function->kernel != 0 || !count_arguments(call, &count) || index < count)
        return;
    hint(call, "%s has no argument %u", name_of_kernel(call), index);
    hint(call, "the kernel has %u argument%s, numbered from 0", (unsigned)count, plural(count));
}

/* Returns the size that the argument takes, ODD_SIZE for local memory, or 0. */
static size_t try_sizes(api_clSetKernelArg set, cl_kernel kernel, cl_uint index)
{
    static const uint64_t zeros[LARGEST_VALUE / sizeof(uint64_t)];

    if (set(kernel, index, ODD_SIZE, NULL) == CL_SUCCESS)
        return ODD_SIZE;
    /* A driver that takes this value checks no size. */
    if (set(kernel, index, ODD_SIZE, zeros) == CL_SUCCESS)
        return 0;
    /* The sizes of built-in types come first, since PoCL also takes three quarters of those. */
    for (size_t size = 1; size <= LARGEST_VALUE; size *= 2) {
        if (set(kernel, index, size, zeros) == CL_SUCCESS)
            return size;
    }
    for (size_t size = 3; size < LARGEST_VALUE; size++) {
        if (set(kernel, index, size, zeros) == CL_SUCCESS)
            return size;
    }
    return 0;
}

/* Most drivers tell an argument's type only after a special build. But they show which size it
 * takes when each is tried, which is done on a second kernel so that the program's stays as it is.
 */
static size_t find_size(const struct trace_event *call, cl_uint index)
{
    cl_program program =
        question_handle(call, API_clGetKernelInfo, kernel_of(call), CL_KERNEL_PROGRAM);

    if (!program || !context_messages_are_all_heard())
        return 0;

    cl_kernel spare =
        PLATFORM_CALL(call->platform, clCreateKernel)(program, name_of_kernel(call), NULL);
    if (!spare)
        return 0;

    size_t size = try_sizes(PLATFORM_CALL(call->platform, clSetKernelArg), spare, index);
    PLATFORM_CALL(call->platform, clReleaseKernel)(spare);
    return size;
}

void hint_argument_form(const struct trace_event *call)
{
    char buffer[96];
    cl_uint index = (cl_uint)event_word(call, INDEX);
    size_t given = (size_t)event_word(call, SIZE);
    size_t wanted = find_size(call, index);
    const char *kernel = name_of_kernel(call);

    if (!wanted)
        return;

    const char *argument = describe_argument(call, index, &TEXT_IN(buffer));
    if (wanted == ODD_SIZE && call->args[VALUE])
        hint(call,
             "%s of %s is local memory, which takes a size and NULL, not a value of %zu bytes",
             argument, kernel, given);
    else if (wanted == ODD_SIZE && !given)
        hint(call, "%s of %s is local memory, which cannot have 0 bytes", argument, kernel);
    else if (wanted != ODD_SIZE && wanted != given)
        hint(call, "%s of %s takes %zu bytes, and %zu were given", argument, kernel, wanted, given);
    else if (wanted != ODD_SIZE && !call->args[VALUE])
        hint(call, "%s of %s takes a value of %zu bytes, not NULL", argument, kernel, wanted);
}

static void compare_local_memory(const struct trace_event *call, unsigned long long needed,
                                 unsigned long long limit)
{
    if (limit && needed > limit)
        hint(call, "%s needs %llu bytes of local memory, and the device has %llu",
             name_of_kernel(call), needed, limit);
}

void hint_local_argument(const struct trace_event *call)
{
    cl_context context =
        question_handle(call, API_clGetKernelInfo, kernel_of(call), CL_KERNEL_CONTEXT);

    compare_local_memory(call, event_word(call, SIZE),
                         question_largest(call, context, CL_DEVICE_LOCAL_MEM_SIZE));
}

/* Which arguments were set is known only if every function that sets one is being followed. */
static bool sees_all_arguments(void)
{
    for (size_t i = 0; i < TRACE_FUNCTION_COUNT; i++) {
        if (trace_functions[i].effect == TRACE_EFFECT_SET_ARG && !trace_filter.shows_function[i])
            return false;
    }
    return true;
}

void hint_unset_arguments(const struct trace_event *call)
{
    cl_uint count;

    if (!count_arguments(call, &count) || !sees_all_arguments())
        return;

    const struct object_name *name = event_kernel(call);
    if (!name)
        return;

    const struct trace_object *object = name->object;
    for (cl_uint i = 0; i < count && i < OBJECTS_ARGS_KNOWN; i++) {
        char buffer[96];

        if (!(object->args_set[i / 64] >> i % 64 & 1))
            hint(call, "%s was never set", describe_argument(call, i, &TEXT_IN(buffer)));
    }
    hint(call, "%s takes %u argument%s", name_of_kernel(call), (unsigned)count, plural(count));
}

static cl_device_id device_of(const struct trace_event *call)
{
    return question_handle(call, API_clGetCommandQueueInfo,
                           question_subject(call, 0, TRACE_TYPE_queue), CL_QUEUE_DEVICE);
}

static void ask_kernel(const struct trace_event *call, cl_uint name, size_t room, void *out)
{
    question_ask(call, API_clGetKernelWorkGroupInfo, kernel_of(call), device_of(call), name, room,
                 out);
}

void hint_local_memory(const struct trace_event *call)
{
    cl_ulong needed = 0;

    ask_kernel(call, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed);
    compare_local_memory(
        call, needed,
        question_number(call, API_clGetDeviceInfo, device_of(call), CL_DEVICE_LOCAL_MEM_SIZE));
}

static bool breaks_required_size(const struct trace_event *call, const size_t local[3])
{
    size_t required[3] = {0};

    ask_kernel(call, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required);
    if (!required[0] || memcmp(required, local, sizeof required) == 0)
        return false;
    hint(call, "%s requires the local size %zu x %zu x %zu, and %zu x %zu x %zu was given",
         name_of_kernel(call), required[0], required[1], required[2], local[0], local[1], local[2]);
    return true;
}

static bool is_too_large(const struct trace_event *call, const size_t local[3])
{
    unsigned long long items = 1;
    size_t limit = 0;

    for (size_t i = 0; i < 3; i++) {
        if (local[i] && items > UINT64_MAX / local[i])
            items = UINT64_MAX;
        else
            items *= local[i];
    }
    ask_kernel(call, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit);
    if (!limit || items <= limit)
        return false;
    hint(call, "a work-group of %llu items is too large; %s allows %zu on this device", items,
         name_of_kernel(call), limit);
    return true;
}

void hint_work_group(const struct trace_event *call)
{
    struct values globals = arguments_input(call, GLOBAL_SIZES);
    struct values locals = arguments_input(call, LOCAL_SIZES);
    const size_t *global = globals.data;
    size_t local[3] = {1, 1, 1};
    size_t limits[8] = {0};

    if (!locals.count || locals.count > 3)
        return;
    memcpy(local, locals.data, locals.count * sizeof *local);
    if (breaks_required_size(call, local) || is_too_large(call, local))
        return;
    question_ask(call, API_clGetDeviceInfo, device_of(call), NULL, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                 sizeof limits, limits);
    for (size_t i = 0; i < globals.count; i++) {
        if (limits[i] && local[i] > limits[i])
            hint(call, "the local size %zu is above the device's %zu, in dimension %zu of %s",
                 local[i], limits[i], i, name_of_kernel(call));
        else if (local[i] && global[i] % local[i])
            hint(call,
                 "the global size %zu is not a multiple of the local size %zu, in dimension %zu of "
                 "%s",
                 global[i], local[i], i, name_of_kernel(call));
    }
}
