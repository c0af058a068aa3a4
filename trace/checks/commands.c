#include "commands.h"

#include "events/arguments.h"
#include "slots.h"

/* The arguments that say how much a transfer moves: a size in bytes, or a region. A region is in
 * bytes too, unless there is an image. 0 stands for none. */
static const struct {
    uint8_t slot, size, region, image;
} transfers[] = {
    {API_clEnqueueReadBuffer, .size = 4},
    {API_clEnqueueWriteBuffer, .size = 4},
    {API_clEnqueueCopyBuffer, .size = 5},
    {API_clEnqueueFillBuffer, .size = 5},
    {API_clEnqueueMapBuffer, .size = 5},
    {API_clEnqueueSVMMemcpy, .size = 4},
    {API_clEnqueueSVMMemFill, .size = 4},
    {API_clEnqueueSVMMap, .size = 4},
    {API_clEnqueueReadBufferRect, .region = 5},
    {API_clEnqueueWriteBufferRect, .region = 5},
    {API_clEnqueueCopyBufferRect, .region = 5},
    {API_clEnqueueReadImage, .region = 4, .image = 1},
    {API_clEnqueueWriteImage, .region = 4, .image = 1},
    {API_clEnqueueFillImage, .region = 4, .image = 1},
    {API_clEnqueueMapImage, .region = 5, .image = 1},
    {API_clEnqueueCopyImage, .region = 5, .image = 1},
    {API_clEnqueueCopyImageToBuffer, .region = 4, .image = 1},
    {API_clEnqueueCopyBufferToImage, .region = 5, .image = 2},
};

bool commands_do_work(size_t index)
{
    return trace_functions[index].event >= 0 && index != API_clEnqueueMarker &&
           index != API_clEnqueueMarkerWithWaitList && index != API_clEnqueueBarrierWithWaitList;
}

const char *commands_name(const struct trace_event *call)
{
    const struct object_name *kernel = event_kernel(call);

    if (kernel && kernel->kernel)
        return kernel->kernel;
    return call->function->name;
}

static uint64_t bytes_in_region(const struct trace_event *call, int index, int image)
{
    struct values region = arguments_input(call, index);
    size_t element = 1;

    if (image)
        PLATFORM_CALL(call->platform, clGetImageInfo)
    (event_pointer(call, image), CL_IMAGE_ELEMENT_SIZE, sizeof element, &element, NULL);
    return element * values_word(&region, 0) * values_word(&region, 1) * values_word(&region, 2);
}

static void measure_launch(const struct trace_event *call, struct work_sizes *sizes)
{
    struct values global = arguments_input(call, 4), local = arguments_input(call, 5);

    for (; sizes->dimensions < global.count && sizes->dimensions < 3; sizes->dimensions++) {
        sizes->global[sizes->dimensions] = values_word(&global, sizes->dimensions);
        sizes->local[sizes->dimensions] = values_word(&local, sizes->dimensions);
    }
}

void commands_measure(const struct trace_event *call, struct device_span *span)
{
    if (call->index == API_clEnqueueNDRangeKernel) {
        measure_launch(call, &span->sizes);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(transfers); i++) {
        if (transfers[i].slot != call->index)
            continue;
        if (transfers[i].size)
            span->bytes = event_word(call, transfers[i].size);
        else
            span->bytes = bytes_in_region(call, transfers[i].region, transfers[i].image);
    }
}
