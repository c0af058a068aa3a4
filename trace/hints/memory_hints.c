/* Mistakes in making a buffer or an image, and in the part of a buffer that a command names. */
#include "events/arguments.h"
#include "heap.h"
#include "questions.h"
#include "rules.h"
#include "slots.h"
#include "text.h"

/* The arguments of clCreateBuffer and clCreateImage, counted back from errcode_ret so that they
 * also hold for the forms with properties. */
enum {
    HOST_POINTER = 1,
    BUFFER_SIZE = 2,
    BUFFER_FLAGS = 3,
    IMAGE_DESCRIPTION = 2,
    IMAGE_FORMAT = 3,
    IMAGE_FLAGS = 4,
};

enum {
    SUB_BUFFER_REGION = 3,
    MOST_FORMATS = 512,
};

static int before_status(const struct trace_event *call, int distance)
{
    return call->function->errcode - distance;
}

static void check_range(const struct trace_event *call, int index, unsigned long long offset,
                        unsigned long long size)
{
    cl_mem buffer = question_subject(call, index, TRACE_TYPE_mem);
    unsigned long long whole = question_number(call, API_clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    const struct object_name *name = event_find(call, buffer);

    if (name && whole && (size > whole || offset > whole - size))
        hint(call, "%llu bytes at offset %llu reach past the end of %s, which has %llu", size,
             offset, name->label, whole);
}

void hint_buffer_range(const struct trace_event *call)
{
    static const struct {
        uint8_t function;
        uint8_t buffer, offset, size; /* which arguments they are */
    } ranges[] = {
        {API_clEnqueueReadBuffer, 1, 3, 4}, {API_clEnqueueWriteBuffer, 1, 3, 4},
        {API_clEnqueueCopyBuffer, 1, 3, 5}, {API_clEnqueueCopyBuffer, 2, 4, 5},
        {API_clEnqueueFillBuffer, 1, 4, 5}, {API_clEnqueueMapBuffer, 1, 4, 5},
    };

    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (ranges[i].function == call->index)
            check_range(call, ranges[i].buffer, event_word(call, ranges[i].offset),
                        event_word(call, ranges[i].size));
    }
}

static bool makes_buffer(const struct trace_event *call)
{
    return call->index == API_clCreateBuffer || call->index == API_clCreateBufferWithProperties;
}

static bool makes_image(const struct trace_event *call)
{
    return call->index == API_clCreateImage || call->index == API_clCreateImageWithProperties;
}

void hint_buffer_size(const struct trace_event *call)
{
    if (!makes_buffer(call))
        return;

    unsigned long long size = event_word(call, before_status(call, BUFFER_SIZE));
    unsigned long long limit = question_largest(call, question_subject(call, 0, TRACE_TYPE_context),
                                                CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (limit && (!size || size > limit))
        hint(call, "a buffer can have 1 to %llu bytes here, and %llu were asked for", limit, size);
}

void hint_host_pointer(const struct trace_event *call)
{
    int flags = before_status(call, BUFFER_FLAGS);

    if (makes_image(call))
        flags = before_status(call, IMAGE_FLAGS);
    else if (!makes_buffer(call))
        return;

    bool has_flag = call->args[flags] & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    bool has_pointer = call->args[before_status(call, HOST_POINTER)];
    if (has_pointer && !has_flag)
        hint(call, "a host pointer needs the flag CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR");
    else if (has_flag && !has_pointer)
        hint(call, "these flags need a host pointer, not NULL");
}

void hint_sub_buffer(const struct trace_event *call)
{
    const cl_buffer_region *region = event_pointer(call, SUB_BUFFER_REGION);

    if (arguments_readable(call, region, sizeof *region) != sizeof *region)
        return;
    check_range(call, 0, region->origin, region->size);

    cl_context context = question_handle(call, API_clGetMemObjectInfo,
                                         question_subject(call, 0, TRACE_TYPE_mem), CL_MEM_CONTEXT);
    size_t alignment = (size_t)question_largest(call, context, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    if (call->status == CL_MISALIGNED_SUB_BUFFER_OFFSET && alignment && region->origin % alignment)
        hint(call, "the origin %zu is not a multiple of the device's alignment, %zu bytes",
             region->origin, alignment);
}

static const char *name_of(cl_uint constant)
{
    const struct trace_enum *entry = values_find_enum(constant);

    if (!entry)
        return "an unknown value";
    return trace_names + entry->name;
}

static void list_orders(const struct trace_event *call, cl_image_format wanted,
                        const cl_image_format *formats, cl_uint count)
{
    char buffer[256];
    struct text orders = TEXT_IN(buffer);

    for (cl_uint i = 0; i < count; i++) {
        if (formats[i].image_channel_data_type != wanted.image_channel_data_type)
            continue;
        if (formats[i].image_channel_order == wanted.image_channel_order)
            return;
        text_add_format(&orders, " %s", name_of(formats[i].image_channel_order));
    }
    if (!orders.length)
        text_add(&orders, " none");
    hint(call, "%s with %s is not among the %u formats here; the orders for that type are:%s",
         name_of(wanted.image_channel_order), name_of(wanted.image_channel_data_type),
         (unsigned)count, text_string(&orders));
}

void hint_image_format(const struct trace_event *call)
{
    const cl_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

    if (!makes_image(call))
        return;

    struct values format = arguments_input(call, before_status(call, IMAGE_FORMAT));
    struct values description = arguments_input(call, before_status(call, IMAGE_DESCRIPTION));
    cl_context context = question_subject(call, 0, TRACE_TYPE_context);
    if (!format.count || !description.count || !context)
        return;

    cl_image_format *formats = heap_zeroed(MOST_FORMATS, sizeof *formats);
    cl_mem_flags flags = call->args[before_status(call, IMAGE_FLAGS)] & access;
    cl_mem_object_type type = ((const cl_image_desc *)description.data)->image_type;
    cl_uint count = MOST_FORMATS + 1;
    if (formats)
        PLATFORM_CALL(call->platform, clGetSupportedImageFormats)
    (context, flags, type, MOST_FORMATS, formats, &count);
    if (count <= MOST_FORMATS)
        list_orders(call, *(const cl_image_format *)format.data, formats, count);
    free(formats);
}
