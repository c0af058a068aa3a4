/* The steps of capture_script that make memory and move it. What is written is all ones. */
#include "script.h"

#include <stdio.h>
#include <string.h>

enum {
    LARGEST = 1 << 20
};

static _Alignas(4096) cl_int ones[LARGEST / sizeof(cl_int)];
static const size_t corner[3];

static void *host_data(void)
{
    for (size_t i = 0; !ones[0] && i < LARGEST / sizeof *ones; i++)
        ones[LARGEST / sizeof *ones - 1 - i] = 1;
    return ones;
}

/* buffer NAME SIZE FLAGS */
static cl_int make_buffer(const struct step *step)
{
    cl_mem_flags flags = step->numbers[1];
    void *data = NULL;
    cl_int status;

    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        data = host_data();
    if (step->objects[1])
        data = step->objects[1]->handle;
    step->objects[0]->handle =
        clCreateBuffer(script_context, flags, step->numbers[0], data, &status);
    step->objects[0]->size = step->numbers[0];
    return status;
}

/* part NAME BUFFER OFFSET SIZE */
static cl_int make_part(const struct step *step)
{
    const cl_buffer_region region = {step->numbers[0], step->numbers[1]};
    cl_int status;

    step->objects[0]->handle = clCreateSubBuffer(step->objects[1]->handle, 0,
                                                 CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    step->objects[0]->size = region.size;
    return status;
}

/* image NAME WIDTH HEIGHT DEPTH; or image NAME BUFFER WIDTH. A pixel has four bytes. */
static cl_int make_image(const struct step *step)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc form = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                          .image_width = step->numbers[0],
                          .image_height = step->numbers[1],
                          .image_depth = step->numbers[2]};
    cl_int status;

    if (step->objects[1]) {
        form.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
        form.buffer = step->objects[1]->handle;
    }
    step->objects[0]->kind = OBJECT_IMAGE;
    step->objects[0]->handle = clCreateImage(script_context, 0, &format, &form, NULL, &status);
    return status;
}

/* svm NAME SIZE FLAGS, on a CPU. It is cleared out of any layer's sight. */
static cl_int make_svm(const struct step *step)
{
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE | step->numbers[1];
    void *start = clSVMAlloc(script_context, flags, step->numbers[0], 0);

    *step->objects[0] = (struct object){OBJECT_SVM, start, step->numbers[0]};
    memset(start, 0, step->numbers[0]);
    return CL_SUCCESS;
}

static cl_int release(const struct step *step)
{
    if (step->objects[0]->kind != OBJECT_SVM)
        return clReleaseMemObject(step->objects[0]->handle);
    clSVMFree(script_context, step->objects[0]->handle);
    return CL_SUCCESS;
}

static void *address_in(const struct object *allocation, size_t offset)
{
    return (char *)allocation->handle + offset;
}

/* These take OFFSET SIZE, or for an image its ORIGIN and REGION. */
static cl_int write_to(const struct step *step)
{
    const struct object *to = step->objects[0];
    const size_t *at = step->numbers;

    if (to->kind == OBJECT_SVM)
        return clEnqueueSVMMemcpy(script_queue, CL_FALSE, address_in(to, at[0]), host_data(), at[1],
                                  EVENTS_OF(step));
    if (to->kind == OBJECT_IMAGE)
        return clEnqueueWriteImage(script_queue, to->handle, CL_FALSE, at, at + 3, 0, 0,
                                   host_data(), EVENTS_OF(step));
    return clEnqueueWriteBuffer(script_queue, to->handle, CL_FALSE, at[0], at[1], host_data(),
                                EVENTS_OF(step));
}

static cl_int fill(const struct step *step)
{
    const struct object *to = step->objects[0];
    const size_t *at = step->numbers;

    if (to->kind == OBJECT_SVM)
        return clEnqueueSVMMemFill(script_queue, address_in(to, at[0]), host_data(), 1, at[1],
                                   EVENTS_OF(step));
    if (to->kind == OBJECT_IMAGE)
        return clEnqueueFillImage(script_queue, to->handle, host_data(), at, at + 3,
                                  EVENTS_OF(step));
    return clEnqueueFillBuffer(script_queue, to->handle, host_data(), 1, at[0], at[1],
                               EVENTS_OF(step));
}

static cl_int map_with(const struct step *step, cl_map_flags flags)
{
    const struct object *to = step->objects[0];
    const size_t *at = step->numbers;
    size_t pitches[2];
    void *mapped;

    if (to->kind == OBJECT_SVM) {
        mapped = address_in(to, at[0]);
        clEnqueueSVMMap(script_queue, CL_TRUE, flags, mapped, at[1], 0, NULL, NULL);
        return clEnqueueSVMUnmap(script_queue, mapped, EVENTS_OF(step));
    }
    if (to->kind == OBJECT_IMAGE)
        mapped = clEnqueueMapImage(script_queue, to->handle, CL_TRUE, flags, at, at + 3,
                                   &pitches[0], &pitches[1], 0, NULL, NULL, NULL);
    else
        mapped = clEnqueueMapBuffer(script_queue, to->handle, CL_TRUE, flags, at[0], at[1], 0, NULL,
                                    NULL, NULL);
    return clEnqueueUnmapMemObject(script_queue, to->handle, mapped, EVENTS_OF(step));
}

static cl_int map(const struct step *step)
{
    return map_with(step, CL_MAP_READ | CL_MAP_WRITE);
}

static cl_int peek(const struct step *step)
{
    return map_with(step, CL_MAP_READ);
}

/* copy TO FROM, the place in each, and the size or region */
static cl_int copy(const struct step *step)
{
    const struct object *to = step->objects[0];
    const struct object *from = step->objects[1];
    const size_t *at = step->numbers;

    if (to->kind == OBJECT_SVM && from->kind == OBJECT_SVM)
        return clEnqueueSVMMemcpy(script_queue, CL_FALSE, address_in(to, at[0]),
                                  address_in(from, at[1]), at[2], EVENTS_OF(step));
    if (to->kind == OBJECT_SVM)
        return clEnqueueReadBuffer(script_queue, from->handle, CL_FALSE, at[1], at[2],
                                   address_in(to, at[0]), EVENTS_OF(step));
    if (to->kind == OBJECT_IMAGE && from->kind == OBJECT_IMAGE)
        return clEnqueueCopyImage(script_queue, from->handle, to->handle, at + 3, at, at + 6,
                                  EVENTS_OF(step));
    if (to->kind == OBJECT_IMAGE)
        return clEnqueueCopyBufferToImage(script_queue, from->handle, to->handle, at[3], at, at + 4,
                                          EVENTS_OF(step));
    if (from->kind == OBJECT_IMAGE)
        return clEnqueueCopyImageToBuffer(script_queue, from->handle, to->handle, at + 1, at + 4,
                                          at[0], EVENTS_OF(step));
    return clEnqueueCopyBuffer(script_queue, from->handle, to->handle, at[1], at[0], at[2],
                               EVENTS_OF(step));
}

/* rectangle TO REGION ORIGIN PITCHES; or rectangle TO FROM, and then FROM's origin and pitches */
static cl_int rectangle(const struct step *step)
{
    cl_mem to = step->objects[0]->handle;
    const size_t *at = step->numbers;

    if (step->objects[1])
        return clEnqueueCopyBufferRect(script_queue, step->objects[1]->handle, to, at + 8, at + 3,
                                       at, at[11], at[12], at[6], at[7], EVENTS_OF(step));
    return clEnqueueWriteBufferRect(script_queue, to, CL_FALSE, at + 3, corner, at, at[6], at[7], 0,
                                    0, host_data(), EVENTS_OF(step));
}

/* Prints the sum of a buffer's integers. */
static cl_int show(const struct step *step)
{
    static cl_int values[LARGEST / sizeof(cl_int)];
    const struct object *from = step->objects[0];
    cl_int status = clEnqueueReadBuffer(script_queue, from->handle, CL_TRUE, 0, from->size, values,
                                        EVENTS_OF(step));
    long long sum = 0;

    for (size_t i = 0; i < from->size / sizeof *values; i++)
        sum += values[i];
    printf("%lld\n", sum);
    return status;
}

/* Sets the first integer of the memory that CL_MEM_USE_HOST_PTR uses. */
static cl_int poke(const struct step *step)
{
    *(volatile cl_int *)host_data() = (cl_int)step->numbers[0];
    return CL_SUCCESS;
}

/* litter SVM OFFSET puts the allocation's own address there, as an earlier use of the heap might.
 */
static cl_int litter(const struct step *step)
{
    memcpy(address_in(step->objects[0], step->numbers[0]), &step->objects[0]->handle,
           sizeof(void *));
    return CL_SUCCESS;
}

const struct verb script_memory_verbs[] = {
    {"buffer", make_buffer},
    {"part", make_part},
    {"image", make_image},
    {"svm", make_svm},
    {"release", release},
    {"write", write_to},
    {"fill", fill},
    {"map", map},
    {"peek", peek},
    {"copy", copy},
    {"rectangle", rectangle},
    {"show", show},
    {"poke", poke},
    {"litter", litter},
    {0},
};
