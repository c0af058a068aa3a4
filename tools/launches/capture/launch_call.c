#include "launch_call.h"

#include "below.h"
#include "extensions.h"
#include "uses.h"

cl_int launch_call_pass_on(const struct launch_call *call, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    if (call->is_task)
        return BELOW(clEnqueueTask)(call->queue, call->handle, wait_count, wait_list, event);
    return BELOW(clEnqueueNDRangeKernel)(call->queue, call->handle, call->dimensions, call->offset,
                                         call->global, call->local, wait_count, wait_list, event);
}

bool launch_call_has_sizes(const struct launch_call *call)
{
    return call->dimensions >= 1 && call->dimensions <= 3 && call->global;
}

bool launch_call_fits(const struct launch_call *call, cl_device_id device)
{
    api_clGetKernelWorkGroupInfo ask = BELOW(clGetKernelWorkGroupInfo);
    size_t required[3] = {0};
    size_t room = SIZE_MAX;

    if (!call->local)
        return true;
    ask(call->handle, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof room, &room, NULL);
    ask(call->handle, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    for (cl_uint i = 0; i < call->dimensions; i++) {
        size_t size = call->local[i];

        if (!size || size > room || call->global[i] % size || (required[i] && size != required[i]))
            return false;
        room /= size;
    }
    return true;
}

static uint64_t mixed(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t launch_call_shape(const struct launch_call *call)
{
    const struct known *queue = known_find(call->queue, KNOWN_QUEUE);
    uint64_t hash = mixed(0, call->dimensions);

    if (queue)
        hash = mixed(hash, (uintptr_t)queue->device);
    for (cl_uint i = 0; launch_call_has_sizes(call) && i < call->dimensions; i++) {
        hash = mixed(hash, call->global[i]);
        if (call->local)
            hash = mixed(hash, call->local[i]);
    }
    for (cl_uint i = 0; call->kernel && i < call->kernel->count; i++) {
        const struct argument *argument = &call->kernel->arguments[i];
        const struct known *memory = kernels_memory(argument);

        if (memory)
            hash = mixed(hash, memory->size);
        else
            hash = mixed(hash, argument->size);
    }
    return hash;
}

void launch_call_note_use(const struct launch_call *call)
{
    if (call->kernel)
        kernels_note_use(call->kernel, call->queue);
    if (!call->kernel || extensions_may_set_arguments())
        uses_forget_unset();
}
