#include "kernels.h"

#include "below.h"
#include "heap.h"
#include "launches/format/choice.h"
#include "text.h"

#include <stdatomic.h>

static const char *wanted;
static atomic_bool may_be_stale;

static void free_kernel(void *detail)
{
    struct kernel *kernel = detail;

    for (cl_uint i = 0; i < kernel->count; i++)
        free(kernel->arguments[i].bytes);
    free(kernel);
}

static void add_kernel(cl_kernel handle)
{
    api_clGetKernelInfo ask = BELOW(clGetKernelInfo);
    cl_program program = NULL;
    cl_uint count = 0;
    size_t size = 0;

    if (!handle || ask(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) != CL_SUCCESS)
        return;
    ask(handle, CL_KERNEL_PROGRAM, sizeof(void *), &program, NULL);
    ask(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);

    struct kernel *kernel =
        heap_zeroed(1, sizeof *kernel + count * sizeof(struct argument) + size + 1);
    if (!kernel)
        return;
    kernel->name = (char *)&kernel->arguments[count];
    ask(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->name, NULL);
    kernel->count = count;
    kernel->is_wanted = choice_has_name(wanted, kernel->name);
    known_lock();
    program = known_find(program) ? program : NULL;
    known_unlock();
    known_add(
        (struct known){
            .handle = handle, .kind = KNOWN_KERNEL, .detail = kernel, .free_detail = free_kernel},
        program);
}

struct known *kernels_find(cl_kernel handle)
{
    struct known *object = known_find(handle);

    return object && object->kind == KNOWN_KERNEL ? object : NULL;
}

static void keep_argument(struct kernel *kernel, cl_uint index, enum argument_kind kind,
                          size_t size, const void *bytes)
{
    struct argument *argument = index < kernel->count ? &kernel->arguments[index] : NULL;

    if (!argument)
        return;
    if (bytes && size > argument->room) {
        free(argument->bytes);
        argument->bytes = heap_get(size);
        argument->room = argument->bytes ? size : 0;
    }
    argument->kind = bytes && !argument->bytes ? ARGUMENT_UNSET : kind;
    argument->size = size;
    if (bytes && argument->bytes)
        memcpy(argument->bytes, bytes, size);
}

static void note_argument(cl_kernel handle, cl_uint index, enum argument_kind kind, size_t size,
                          const void *bytes)
{
    known_lock();

    const struct known *object = kernels_find(handle);
    if (object)
        keep_argument(object->detail, index, kind, size, bytes);
    known_unlock();
}

static cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size,
                                       const void *value)
{
    cl_int status = BELOW(clSetKernelArg)(kernel, index, size, value);

    if (status == CL_SUCCESS)
        note_argument(kernel, index, value ? ARGUMENT_BYTES : ARGUMENT_EMPTY, size, value);
    return status;
}

static cl_int CL_API_CALL set_svm_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int status = BELOW(clSetKernelArgSVMPointer)(kernel, index, pointer);

    if (status == CL_SUCCESS)
        note_argument(kernel, index, pointer ? ARGUMENT_SVM : ARGUMENT_EMPTY, sizeof pointer,
                      &pointer);
    return status;
}

static cl_int CL_API_CALL set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                        const void *value)
{
    cl_int status = BELOW(clSetKernelExecInfo)(kernel, name, size, value);

    known_lock();

    const struct known *object = status == CL_SUCCESS ? kernels_find(kernel) : NULL;
    if (object)
        ((struct kernel *)object->detail)->refusal =
            "it may reach memory that is not among its arguments";
    known_unlock();
    return status;
}

static cl_kernel CL_API_CALL create(cl_program program, const char *name, cl_int *errcode_ret)
{
    cl_kernel result = BELOW(clCreateKernel)(program, name, errcode_ret);

    add_kernel(result);
    return result;
}

static cl_int CL_API_CALL create_all(cl_program program, cl_uint room, cl_kernel *kernels,
                                     cl_uint *count_ret)
{
    cl_uint count = 0;
    cl_uint *counted = count_ret ? count_ret : &count;
    cl_int status = BELOW(clCreateKernelsInProgram)(program, room, kernels, counted);

    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *counted && i < room; i++)
        add_kernel(kernels[i]);
    return status;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel source, cl_int *errcode_ret)
{
    cl_kernel result = BELOW(clCloneKernel)(source, errcode_ret);

    add_kernel(result);
    known_lock();

    const struct known *old = kernels_find(source), *new = kernels_find(result);
    if (old && new) {
        const struct kernel *from = old->detail;

        ((struct kernel *)new->detail)->refusal = from->refusal;
        for (cl_uint i = 0; i < from->count; i++) {
            const struct argument *argument = &from->arguments[i];
            bool has_bytes = argument->kind == ARGUMENT_BYTES || argument->kind == ARGUMENT_SVM;

            keep_argument(new->detail, i, argument->kind, argument->size,
                          has_bytes ? argument->bytes : NULL);
        }
    }
    known_unlock();
    return result;
}

static void *CL_API_CALL address_for_platform(cl_platform_id platform, const char *name)
{
    void *function = BELOW(clGetExtensionFunctionAddressForPlatform)(platform, name);

    if (function && text_starts_with(name, "clSetKernelArg"))
        may_be_stale = true;
    return function;
}

bool kernels_may_be_stale(void)
{
    return may_be_stale;
}

void *kernels_pointer(const struct argument *argument)
{
    void *pointer = NULL;

    if ((argument->kind == ARGUMENT_BYTES || argument->kind == ARGUMENT_SVM) &&
        argument->size == sizeof pointer)
        memcpy(&pointer, argument->bytes, sizeof pointer);
    return pointer;
}

void kernels_note_use(const struct kernel *kernel, cl_command_queue queue)
{
    for (cl_uint i = 0; i < kernel->count; i++) {
        const void *pointer = kernels_pointer(&kernel->arguments[i]);

        if (pointer)
            known_note_use(kernel->arguments[i].kind == ARGUMENT_SVM ? &known_any_svm
                                                                     : known_find(pointer),
                           queue);
    }
}

void kernels_add_hooks(const char *globs)
{
    wanted = globs;
    HOOK(clCreateKernel, create);
    HOOK(clCreateKernelsInProgram, create_all);
    HOOK(clCloneKernel, clone_kernel);
    HOOK(clSetKernelArg, set_argument);
    HOOK(clSetKernelArgSVMPointer, set_svm_argument);
    HOOK(clSetKernelExecInfo, set_exec_info);
    HOOK(clGetExtensionFunctionAddressForPlatform, address_for_platform);
}
