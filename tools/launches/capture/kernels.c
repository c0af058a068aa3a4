#include "kernels.h"

#include "below.h"
#include "heap.h"
#include "launches/format/choice.h"
#include "programs.h"
#include "text.h"
#include "uses.h"

static const char *wanted;

static void free_kernel(void *detail)
{
    struct kernel *kernel = detail;

    for (cl_uint i = 0; i < kernel->count; i++)
        free(kernel->arguments[i].bytes);
    builds_release(kernel->builds);
    free(kernel);
}

static void take_builds(struct kernel *kernel, cl_program handle)
{
    known_lock();

    const struct program *program = programs_find(handle);
    if (program) {
        kernel->builds = builds_retain(program->builds);
        kernel->refusal = program->refusal;
    } else {
        kernel->refusal = "its kernel is built in, or was made through an extension";
    }

    const struct recipe *recipe = builds_recipe(kernel->builds, NULL);
    if (recipe)
        kernel->identity = recipe->identity;
    kernel->identity = text_hash(kernel->identity, kernel->name, strlen(kernel->name));
    known_unlock();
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
    kernel->is_left_out = choice_leaves_out(wanted, kernel->name);
    take_builds(kernel, program);

    struct known object = {
        .handle = handle, .kind = KNOWN_KERNEL, .detail = kernel, .free_detail = free_kernel};
    known_add(object, NULL);
}

struct kernel *kernels_find(cl_kernel handle)
{
    const struct known *object = known_find(handle, KNOWN_KERNEL);

    if (!object)
        return NULL;
    return object->detail;
}

static bool has_bytes(enum argument_kind kind)
{
    return kind == ARGUMENT_BYTES || kind == ARGUMENT_SVM;
}

static void keep_argument(struct argument *argument, enum argument_kind kind, size_t size,
                          const void *bytes)
{
    argument->kind = kind;
    argument->size = size;
    if (!has_bytes(kind))
        return;
    if (size > argument->room) {
        free(argument->bytes);
        argument->bytes = heap_get(size);
        argument->room = size;
    }
    if (argument->bytes)
        memcpy(argument->bytes, bytes, size);
    else
        *argument = (struct argument){.kind = ARGUMENT_UNSET};
}

static void note_argument(cl_kernel handle, cl_uint index, enum argument_kind kind, size_t size,
                          const void *bytes)
{
    known_lock();

    struct kernel *kernel = kernels_find(handle);
    if (kernel && index < kernel->count)
        keep_argument(&kernel->arguments[index], kind, size, bytes);
    known_unlock();
}

static cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size,
                                       const void *value)
{
    cl_int status = BELOW(clSetKernelArg)(kernel, index, size, value);

    if (status == CL_SUCCESS && value)
        note_argument(kernel, index, ARGUMENT_BYTES, size, value);
    else if (status == CL_SUCCESS)
        note_argument(kernel, index, ARGUMENT_EMPTY, size, NULL);
    return status;
}

static cl_int CL_API_CALL set_svm_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int status = BELOW(clSetKernelArgSVMPointer)(kernel, index, pointer);

    if (status == CL_SUCCESS && pointer)
        note_argument(kernel, index, ARGUMENT_SVM, sizeof pointer, &pointer);
    else if (status == CL_SUCCESS)
        note_argument(kernel, index, ARGUMENT_EMPTY, sizeof pointer, NULL);
    return status;
}

static cl_int CL_API_CALL set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                        const void *value)
{
    cl_int status = BELOW(clSetKernelExecInfo)(handle, name, size, value);

    known_lock();

    struct kernel *kernel = kernels_find(handle);
    if (kernel && status == CL_SUCCESS)
        kernel->reaches_further = true;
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

    if (!count_ret)
        count_ret = &count;

    cl_int status = BELOW(clCreateKernelsInProgram)(program, room, kernels, count_ret);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count_ret && i < room; i++)
        add_kernel(kernels[i]);
    return status;
}

static void copy_kernel(struct kernel *to, const struct kernel *from)
{
    builds_release(to->builds);
    to->builds = builds_retain(from->builds);
    to->identity = from->identity;
    to->refusal = from->refusal;
    to->reaches_further = from->reaches_further;
    for (cl_uint i = 0; i < from->count && i < to->count; i++) {
        const struct argument *argument = &from->arguments[i];

        keep_argument(&to->arguments[i], argument->kind, argument->size, argument->bytes);
    }
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel source, cl_int *errcode_ret)
{
    cl_kernel result = BELOW(clCloneKernel)(source, errcode_ret);

    add_kernel(result);
    known_lock();

    const struct kernel *from = kernels_find(source);
    struct kernel *to = kernels_find(result);
    if (from && to && from != to)
        copy_kernel(to, from);
    known_unlock();
    return result;
}

void *kernels_pointer(const struct argument *argument)
{
    void *pointer = NULL;

    if (has_bytes(argument->kind) && argument->size == sizeof pointer)
        memcpy(&pointer, argument->bytes, sizeof pointer);
    return pointer;
}

struct known *kernels_memory(const struct argument *argument)
{
    const void *pointer = kernels_pointer(argument);

    if (!pointer)
        return NULL;
    if (argument->kind == ARGUMENT_SVM)
        return known_svm_at(pointer);
    return known_memory(pointer);
}

void kernels_note_use(const struct kernel *kernel, cl_command_queue queue)
{
    for (cl_uint i = 0; i < kernel->count; i++) {
        struct known *memory = kernels_memory(&kernel->arguments[i]);

        if (memory)
            uses_note_write(memory, queue);
    }
    if (kernel->reaches_further)
        uses_forget_unset();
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
}
