#include "objects.h"

#include "below.h"
#include "known.h"

static cl_mem CL_API_CALL create_sub_buffer(cl_mem buffer, cl_mem_flags flags,
                                            cl_buffer_create_type type, const void *info,
                                            cl_int *errcode_ret)
{
    cl_mem result = BELOW(clCreateSubBuffer)(buffer, flags, type, info, errcode_ret);
    const cl_buffer_region *region = info;

    if (result && type == CL_BUFFER_CREATE_TYPE_REGION)
        known_add((struct known){.handle = result, .kind = KNOWN_BUFFER, .offset = region->origin},
                  buffer);
    return result;
}

static void *CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                                   cl_uint alignment)
{
    void *result = BELOW(clSVMAlloc)(context, flags, size, alignment);

    known_add((struct known){.handle = result, .kind = KNOWN_SVM, .size = size}, NULL);
    return result;
}

static void CL_API_CALL svm_free(cl_context context, void *pointer)
{
    known_release(pointer);
    BELOW(clSVMFree)(context, pointer);
}

/* With a function of its own, the program frees them through clSVMFree. */
static cl_int CL_API_CALL enqueue_svm_free(cl_command_queue queue, cl_uint count, void **pointers,
                                           api_svm_free_fn function, void *data, cl_uint waits,
                                           const cl_event *wait_list, cl_event *event)
{
    for (cl_uint i = 0; !function && pointers && i < count; i++)
        known_release(pointers[i]);
    return BELOW(clEnqueueSVMFree)(queue, count, pointers, function, data, waits, wait_list, event);
}

void hooks_add_memory(void)
{
    HOOK(clCreateSubBuffer, create_sub_buffer);
    HOOK(clSVMAlloc, svm_alloc);
    HOOK(clSVMFree, svm_free);
    HOOK(clEnqueueSVMFree, enqueue_svm_free);
}
