#include "objects.h"

#include "below.h"
#include "uses.h"

/* The program writes to its own pointer unseen, and an object on it writes to any SVM there. */
static void add_memory(struct known object, const cl_ulong *properties, cl_mem_flags flags,
                       const void *host_pointer)
{
    if (flags & CL_MEM_USE_HOST_PTR) {
        known_lock();

        struct known *allocation = known_svm_at(host_pointer);
        if (allocation)
            allocation->uses.is_watched = false;
        known_unlock();
    } else if (!properties || !*properties) {
        uses_start_watching(&object, host_pointer != NULL);
    }
    known_add(object, NULL);
}

void objects_add_buffer(cl_mem buffer, const cl_ulong *properties, cl_mem_flags flags, size_t size,
                        const void *host_pointer)
{
    struct known object = {.handle = buffer, .kind = KNOWN_BUFFER, .size = size};

    if (buffer)
        add_memory(object, properties, flags, host_pointer);
}

static size_t image_number(cl_mem image, cl_image_info name)
{
    size_t number = 0;

    BELOW(clGetImageInfo)(image, name, sizeof number, &number, NULL);
    return number;
}

static struct known_image measure_image(cl_mem handle)
{
    struct known_image image = {
        .pixel_size = image_number(handle, CL_IMAGE_ELEMENT_SIZE),
        .region = {image_number(handle, CL_IMAGE_WIDTH), 1, 1},
    };

    BELOW(clGetImageInfo)(handle, CL_IMAGE_FORMAT, sizeof image.format, &image.format, NULL);
    BELOW(clGetMemObjectInfo)(handle, CL_MEM_TYPE, sizeof image.type, &image.type, NULL);
    if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        image.region[1] = image_number(handle, CL_IMAGE_ARRAY_SIZE);
    else if (image.type != CL_MEM_OBJECT_IMAGE1D && image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        image.region[1] = image_number(handle, CL_IMAGE_HEIGHT);
    if (image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        image.region[2] = image_number(handle, CL_IMAGE_ARRAY_SIZE);
    else if (image.type == CL_MEM_OBJECT_IMAGE3D)
        image.region[2] = image_number(handle, CL_IMAGE_DEPTH);
    return image;
}

void objects_add_image(cl_mem image, const cl_ulong *properties, cl_mem_flags flags,
                       const cl_image_desc *form, const void *host_pointer)
{
    if (!image)
        return;

    struct known object = {.handle = image, .kind = KNOWN_IMAGE, .image = measure_image(image)};
    const size_t *region = object.image.region;
    object.size = object.image.pixel_size * region[0] * region[1] * region[2];
    if (form && (form->buffer || form->num_mip_levels > 1))
        known_add(object, form->buffer);
    else
        add_memory(object, properties, flags, host_pointer);
}

void objects_add_sampler(cl_sampler sampler)
{
    known_add((struct known){.handle = sampler, .kind = KNOWN_SAMPLER}, NULL);
}

void objects_add_queue(cl_command_queue queue, cl_device_id device)
{
    known_add((struct known){.handle = queue, .kind = KNOWN_QUEUE, .device = device}, NULL);
}

static cl_mem CL_API_CALL create_sub_buffer(cl_mem buffer, cl_mem_flags flags,
                                            cl_buffer_create_type type, const void *info,
                                            cl_int *errcode_ret)
{
    cl_mem result = BELOW(clCreateSubBuffer)(buffer, flags, type, info, errcode_ret);
    const cl_buffer_region *region = info;

    if (!result || type != CL_BUFFER_CREATE_TYPE_REGION)
        return result;

    struct known object = {
        .handle = result, .kind = KNOWN_BUFFER, .offset = region->origin, .size = region->size};
    known_add(object, buffer);
    return result;
}

static void *CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                                   cl_uint alignment)
{
    void *result = BELOW(clSVMAlloc)(context, flags, size, alignment);
    struct known object = {.handle = result, .kind = KNOWN_SVM, .size = size};

    if (!(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        uses_start_watching(&object, false);
    known_add(object, NULL);
    return result;
}

static void CL_API_CALL svm_free(cl_context context, void *pointer)
{
    known_free_svm(pointer);
    BELOW(clSVMFree)(context, pointer);
}

/* With a function of its own, the program frees them through clSVMFree. */
static cl_int CL_API_CALL enqueue_svm_free(cl_command_queue queue, cl_uint count, void **pointers,
                                           api_svm_free_fn function, void *data, cl_uint waits,
                                           const cl_event *wait_list, cl_event *event)
{
    for (cl_uint i = 0; !function && pointers && i < count; i++)
        known_free_svm(pointers[i]);
    return BELOW(clEnqueueSVMFree)(queue, count, pointers, function, data, waits, wait_list, event);
}

void objects_add_hooks(void)
{
    HOOK(clCreateSubBuffer, create_sub_buffer);
    HOOK(clSVMAlloc, svm_alloc);
    HOOK(clSVMFree, svm_free);
    HOOK(clEnqueueSVMFree, enqueue_svm_free);
}
