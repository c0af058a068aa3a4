#include "kernel_run.h"

#include "build.h"
#include "heap.h"
#include "os_thread.h"
#include "worker.h"

static const size_t corner[3];

const char *kernel_run_begin(struct kernel_run *run, const struct launch *launch)
{
    cl_int status = CL_SUCCESS;

    *run = (struct kernel_run){.launch = launch};
    worker_tell_step("building");

    const char *fault = build_program(launch, &run->program);
    if (fault)
        return fault;
    worker_tell_step("running");
    run->memory =
        heap_zeroed(launch->memory_count + launch->argument_count + 1, sizeof *run->memory);
    if (!run->memory)
        return "memory ran short";
    run->arguments = run->memory + launch->memory_count;
    run->kernel = CL(clCreateKernel)(run->program, launch->kernel, &status);
    if (!run->kernel && status == CL_SUCCESS)
        status = CL_INVALID_KERNEL;
    return replay_device_failure("clCreateKernel", status);
}

/* The loader refuses a NULL handle. */
static void release(struct kernel_run_objects *objects)
{
    CL(clReleaseMemObject)(objects->object);
    CL(clReleaseMemObject)(objects->storage);
    CL(clReleaseSampler)(objects->sampler);
    if (objects->svm)
        CL(clSVMFree)(replay_device.context, objects->svm);
    *objects = (struct kernel_run_objects){0};
}

void kernel_run_end(struct kernel_run *run)
{
    if (!run->memory)
        return;
    CL(clReleaseKernel)(run->kernel);
    for (size_t i = 0; i < run->launch->argument_count; i++)
        release(&run->arguments[i]);
    for (size_t i = 0; i < run->launch->memory_count; i++)
        release(&run->memory[i]);
    free(run->memory);
    run->memory = NULL;
}

static cl_mem_flags flags_of(const struct memory *memory)
{
    if (memory->flags)
        return memory->flags;
    return CL_MEM_READ_WRITE;
}

static cl_image_desc shape_of(const struct memory *image)
{
    cl_image_desc shape = {.image_type = image->image_type, .image_width = image->region[0]};

    switch (image->image_type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        shape.image_array_size = image->region[1];
        break;
    case CL_MEM_OBJECT_IMAGE2D:
        shape.image_height = image->region[1];
        break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        shape.image_height = image->region[1];
        shape.image_array_size = image->region[2];
        break;
    case CL_MEM_OBJECT_IMAGE3D:
        shape.image_height = image->region[1];
        shape.image_depth = image->region[2];
        break;
    default:
        break;
    }
    return shape;
}

static const char *make_image(const struct memory *memory, const char *data,
                              struct kernel_run_objects *objects)
{
    const cl_image_format format = {memory->channel_order, memory->channel_type};
    cl_image_desc shape = shape_of(memory);
    size_t pixel = 0;
    cl_int status = CL_SUCCESS;

    if (memory->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        objects->storage = CL(clCreateBuffer)(replay_device.context, CL_MEM_COPY_HOST_PTR,
                                              memory->size, (void *)data, NULL);
        shape.buffer = objects->storage;
    }
    objects->object =
        CL(clCreateImage)(replay_device.context, flags_of(memory), &format, &shape, NULL, &status);
    if (!objects->object && status == CL_SUCCESS)
        status = CL_INVALID_VALUE;
    if (!objects->object)
        return replay_device_failure("clCreateImage", status);
    CL(clGetImageInfo)(objects->object, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    if (pixel != memory->size / memory->region[0] / memory->region[1] / memory->region[2])
        return "this driver's pixels have another size";
    return NULL;
}

static bool has_svm(void)
{
    cl_device_svm_capabilities abilities = 0;

    CL(clGetDeviceInfo)
    (replay_device.id, CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, NULL);
    return abilities != 0;
}

/* rusticl reads and writes only a part of an image that lies in a buffer, so that goes through the
 * buffer. NULL for any other image, and for SVM. */
static cl_mem buffer_of(const struct memory *memory, const struct kernel_run_objects *objects)
{
    if (memory->kind == MEMORY_IMAGE)
        return objects->storage;
    return objects->object;
}

static const char *write_memory(const struct memory *memory, const char *data,
                                const struct kernel_run_objects *objects)
{
    cl_command_queue queue = replay_device.queue;
    cl_mem buffer = buffer_of(memory, objects);
    cl_int status;

    if (objects->svm)
        status =
            CL(clEnqueueSVMMemcpy)(queue, CL_TRUE, objects->svm, data, memory->size, 0, NULL, NULL);
    else if (buffer)
        status =
            CL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, memory->size, data, 0, NULL, NULL);
    else
        status = CL(clEnqueueWriteImage)(queue, objects->object, CL_TRUE, corner, memory->region, 0,
                                         0, data, 0, NULL, NULL);
    return replay_device_failure("writing its memory", status);
}

/* A buffer stands in for SVM where there is none. */
const char *kernel_run_load(struct kernel_run *run, size_t index, const char *data)
{
    const struct memory *memory = &run->launch->memory[index];
    struct kernel_run_objects *objects = &run->memory[index];
    cl_int status = CL_SUCCESS;

    if (memory->kind == MEMORY_IMAGE && !objects->object) {
        const char *fault = make_image(memory, data, objects);

        if (fault)
            return fault;
    }
    if (memory->kind == MEMORY_SVM && !objects->object && !objects->svm && has_svm())
        objects->svm = CL(clSVMAlloc)(replay_device.context, CL_MEM_READ_WRITE, memory->size, 0);
    if (objects->object || objects->svm)
        return write_memory(memory, data, objects);
    objects->object =
        CL(clCreateBuffer)(replay_device.context, flags_of(memory) | CL_MEM_COPY_HOST_PTR,
                           memory->size, (void *)data, &status);
    return replay_device_failure("clCreateBuffer", status);
}

static const char *set(const struct kernel_run *run, cl_uint index, size_t size, const void *value)
{
    return replay_device_failure("clSetKernelArg",
                                 CL(clSetKernelArg)(run->kernel, index, size, value));
}

static const char *give_memory(struct kernel_run *run, cl_uint index)
{
    const struct argument *argument = &run->launch->arguments[index];
    const struct kernel_run_objects *whole = &run->memory[argument->memory];
    const cl_buffer_region region = {argument->offset, argument->size};
    cl_mem *part = &run->arguments[index].object;
    cl_int status = CL_SUCCESS;

    if (whole->svm) {
        status = CL(clSetKernelArgSVMPointer)(run->kernel, index, whole->svm + argument->offset);
        return replay_device_failure("clSetKernelArgSVMPointer", status);
    }
    if (argument->size == run->launch->memory[argument->memory].size)
        return set(run, index, sizeof(void *), &whole->object);
    *part = CL(clCreateSubBuffer)(whole->object, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    if (status != CL_SUCCESS)
        return replay_device_failure("clCreateSubBuffer", status);
    return set(run, index, sizeof(void *), part);
}

const char *kernel_run_give(struct kernel_run *run, cl_uint index)
{
    const struct argument *argument = &run->launch->arguments[index];
    cl_sampler *sampler = &run->arguments[index].sampler;
    cl_int status = CL_SUCCESS;

    release(&run->arguments[index]);
    if (argument->kind == ARGUMENT_MEMORY)
        return give_memory(run, index);
    if (argument->kind != ARGUMENT_SAMPLER)
        return set(run, index, argument->size, argument->bytes);
    *sampler = CL(clCreateSampler)(replay_device.context, argument->normalized,
                                   argument->addressing, argument->filter, &status);
    if (status != CL_SUCCESS)
        return replay_device_failure("clCreateSampler", status);
    return set(run, index, sizeof(void *), sampler);
}

/* Some drivers give no times, or times that cannot be. The host's clock then stands in. */
static uint64_t time_taken(cl_event event, uint64_t host_ns)
{
    cl_ulong start = 0, end = 0;

    CL(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    CL(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    if (end > start + 1 && end - start <= host_ns)
        return end - start;
    return host_ns;
}

const char *kernel_run_start(const struct kernel_run *run, cl_event *event)
{
    const struct launch *launch = run->launch;
    const size_t *offset = NULL, *local = NULL;

    if (launch->has_offset)
        offset = launch->offset;
    if (launch->has_local)
        local = launch->local;

    cl_int status = CL(clEnqueueNDRangeKernel)(replay_device.queue, run->kernel, launch->dimensions,
                                               offset, launch->global, local, 0, NULL, event);
    return replay_device_failure("clEnqueueNDRangeKernel", status);
}

const char *kernel_run_launch(struct kernel_run *run)
{
    const uint64_t start = os_clock_ns();
    cl_event event = NULL;
    const char *fault = kernel_run_start(run, &event);

    run->is_refused = fault != NULL;
    if (fault)
        return fault;

    cl_int status = CL(clFinish)(replay_device.queue);
    run->nanoseconds = time_taken(event, os_clock_ns() - start);
    CL(clReleaseEvent)(event);
    return replay_device_failure("clFinish", status);
}

const char *kernel_run_read(const struct kernel_run *run, size_t index, char *data)
{
    const struct memory *memory = &run->launch->memory[index];
    const struct kernel_run_objects *objects = &run->memory[index];
    cl_command_queue queue = replay_device.queue;
    cl_mem buffer = buffer_of(memory, objects);
    cl_int status;

    if (objects->svm)
        status =
            CL(clEnqueueSVMMemcpy)(queue, CL_TRUE, data, objects->svm, memory->size, 0, NULL, NULL);
    else if (buffer)
        status =
            CL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, memory->size, data, 0, NULL, NULL);
    else
        status = CL(clEnqueueReadImage)(queue, objects->object, CL_TRUE, corner, memory->region, 0,
                                        0, data, 0, NULL, NULL);
    return replay_device_failure("reading its memory", status);
}

static struct kernel_run_name ask_name(const struct kernel_run *run, cl_uint argument,
                                       cl_kernel_arg_info query)
{
    struct kernel_run_name name = {""};

    if (run->kernel)
        CL(clGetKernelArgInfo)(run->kernel, argument, query, sizeof name.text - 1, name.text, NULL);
    return name;
}

struct kernel_run_name kernel_run_argument_name(const struct kernel_run *run, cl_uint argument)
{
    return ask_name(run, argument, CL_KERNEL_ARG_NAME);
}

struct kernel_run_name kernel_run_type_name(const struct kernel_run *run, cl_uint argument)
{
    return ask_name(run, argument, CL_KERNEL_ARG_TYPE_NAME);
}
