#include "kernel_run.h"

#include "heap.h"

/* Whatever has been made for one memory or one argument. */
struct prop {
    cl_mem object, storage;
    cl_sampler sampler;
    char *svm;
};

static const size_t corner[3];

static const char *make_image(const struct memory *memory, const char *data, struct prop *prop)
{
    const cl_image_format format = {memory->channel_order, memory->channel_type};
    cl_image_desc shape = {.image_type = memory->image_type, .image_width = memory->region[0]};
    bool is_array = memory->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    size_t pixel = 0;
    cl_int status = CL_SUCCESS;

    if (is_array || memory->image_type == CL_MEM_OBJECT_IMAGE2D ||
        memory->image_type == CL_MEM_OBJECT_IMAGE3D)
        shape.image_height = memory->region[1];
    if (is_array || memory->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        shape.image_array_size = memory->region[is_array ? 2 : 1];
    if (memory->image_type == CL_MEM_OBJECT_IMAGE3D)
        shape.image_depth = memory->region[2];
    if (memory->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = prop->storage = CL(clCreateBuffer)(bench.context, CL_MEM_COPY_HOST_PTR,
                                                          memory->size, (void *)data, NULL);
    prop->object =
        CL(clCreateImage)(bench.context, memory->flags ? memory->flags : CL_MEM_READ_WRITE, &format,
                          &shape, NULL, &status);
    if (!prop->object)
        return bench_failure("clCreateImage", status ? status : CL_INVALID_VALUE);
    CL(clGetImageInfo)(prop->object, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    if (pixel != memory->size / memory->region[0] / memory->region[1] / memory->region[2])
        return "this driver's pixels have another size";

    /* rusticl reads and writes only a part of an image that lies in a buffer. */
    if (prop->storage)
        return NULL;
    return bench_failure("clEnqueueWriteImage",
                         CL(clEnqueueWriteImage)(bench.queue, prop->object, CL_TRUE, corner,
                                                 memory->region, 0, 0, data, 0, NULL, NULL));
}

static bool has_svm(void)
{
    cl_device_svm_capabilities abilities = 0;

    CL(clGetDeviceInfo)
    (bench.device, CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, NULL);
    return abilities != 0;
}

/* A buffer stands in for SVM where there is none. */
static const char *make_memory(const struct memory *memory, const char *data, struct prop *prop)
{
    cl_int status = CL_SUCCESS;

    if (memory->kind == MEMORY_IMAGE)
        return make_image(memory, data, prop);
    if (memory->kind == MEMORY_SVM && has_svm())
        prop->svm = CL(clSVMAlloc)(bench.context, CL_MEM_READ_WRITE, memory->size, 0);
    if (prop->svm)
        return bench_failure("clEnqueueSVMMemcpy",
                             CL(clEnqueueSVMMemcpy)(bench.queue, CL_TRUE, prop->svm, data,
                                                    memory->size, 0, NULL, NULL));
    prop->object = CL(clCreateBuffer)(
        bench.context, (memory->flags ? memory->flags : CL_MEM_READ_WRITE) | CL_MEM_COPY_HOST_PTR,
        memory->size, (void *)data, &status);
    return bench_failure("clCreateBuffer", status);
}

static const char *load_memory(const struct memory *memory, struct prop *prop)
{
    struct contents contents;
    const char *fault = bench_damage(archive_map(&bench.archive, memory->before, &contents));

    if (!fault && contents.size != memory->size)
        fault = bench_damage("a launch gives another size for its memory than its data has");
    if (!fault)
        fault = make_memory(memory, contents.data, prop);
    archive_unmap(&contents);
    return fault;
}

static const char *give_memory(const struct stage *stage, cl_uint index)
{
    const struct given *given = &stage->launch->arguments[index];
    const struct memory *memory = &stage->launch->memory[given->memory];
    const struct prop *whole = &stage->memory[given->memory];
    cl_mem object = whole->object;
    cl_int status = CL_SUCCESS;

    if (whole->svm)
        return bench_failure(
            "clSetKernelArgSVMPointer",
            CL(clSetKernelArgSVMPointer)(stage->kernel, index, whole->svm + given->offset));
    if (given->size != memory->size)
        object = stage->arguments[index].object =
            CL(clCreateSubBuffer)(object, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){given->offset, given->size}, &status);
    if (status != CL_SUCCESS)
        return bench_failure("clCreateSubBuffer", status);
    return bench_failure("clSetKernelArg",
                         CL(clSetKernelArg)(stage->kernel, index, sizeof(void *), &object));
}

static const char *give(const struct stage *stage, cl_uint index)
{
    const struct given *given = &stage->launch->arguments[index];
    cl_sampler *sampler = &stage->arguments[index].sampler;
    cl_int status = CL_SUCCESS;

    if (given->kind == GIVEN_MEMORY)
        return give_memory(stage, index);
    if (given->kind != GIVEN_SAMPLER)
        return bench_failure("clSetKernelArg",
                             CL(clSetKernelArg)(stage->kernel, index, given->size, given->bytes));
    *sampler = CL(clCreateSampler)(bench.context, given->normalized, given->addressing,
                                   given->filter, &status);
    if (status != CL_SUCCESS)
        return bench_failure("clCreateSampler", status);
    return bench_failure("clSetKernelArg",
                         CL(clSetKernelArg)(stage->kernel, index, sizeof(void *), sampler));
}

const char *stage_run(struct stage *stage)
{
    const struct launch *launch = stage->launch;
    const char *fault = NULL;

    stage->memory =
        heap_zeroed(launch->memory_count + launch->argument_count + 1, sizeof *stage->memory);
    if (!stage->memory)
        return "memory ran short";
    stage->arguments = stage->memory + launch->memory_count;
    for (size_t i = 0; i < launch->memory_count && !fault; i++)
        fault = load_memory(&launch->memory[i], &stage->memory[i]);
    for (cl_uint i = 0; i < launch->argument_count && !fault; i++)
        fault = give(stage, i);
    if (!fault)
        fault = bench_failure(
            "clEnqueueNDRangeKernel",
            CL(clEnqueueNDRangeKernel)(bench.queue, stage->kernel, launch->dimensions,
                                       launch->has_offset ? launch->offset : NULL, launch->global,
                                       launch->has_local ? launch->local : NULL, 0, NULL, NULL));
    return fault ? fault : bench_failure("clFinish", CL(clFinish)(bench.queue));
}

const char *stage_read(const struct stage *stage, size_t index, char *data)
{
    const struct memory *memory = &stage->launch->memory[index];
    const struct prop *prop = &stage->memory[index];
    cl_int status;

    if (prop->svm)
        status = CL(clEnqueueSVMMemcpy)(bench.queue, CL_TRUE, data, prop->svm, memory->size, 0,
                                        NULL, NULL);
    else if (memory->kind == MEMORY_IMAGE && !prop->storage)
        status = CL(clEnqueueReadImage)(bench.queue, prop->object, CL_TRUE, corner, memory->region,
                                        0, 0, data, 0, NULL, NULL);
    else
        status = CL(clEnqueueReadBuffer)(bench.queue, prop->storage ? prop->storage : prop->object,
                                         CL_TRUE, 0, memory->size, data, 0, NULL, NULL);
    return bench_failure("reading its memory", status);
}

/* The loader refuses a NULL handle. */
void stage_clear(struct stage *stage)
{
    for (size_t i = stage->memory ? stage->launch->memory_count + stage->launch->argument_count : 0;
         i--;) {
        const struct prop *prop = &stage->memory[i];

        CL(clReleaseMemObject)(prop->object);
        CL(clReleaseMemObject)(prop->storage);
        CL(clReleaseSampler)(prop->sampler);
        if (prop->svm)
            CL(clSVMFree)(bench.context, prop->svm);
    }
    CL(clReleaseKernel)(stage->kernel);
    free(stage->memory);
}
