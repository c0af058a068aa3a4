/* The lazy driver's platform, with two devices of one name, and what is made on it. */
#include "compiler.h"
#include "lazy.h"

#define INFO size_t room, void *value, size_t *size_ret

static struct lazy_object platform = {.dispatch = &lazy_table};
static struct lazy_object devices[] = {{.dispatch = &lazy_table}, {.dispatch = &lazy_table}};

static cl_int CL_API_CALL platform_info(cl_platform_id id, cl_platform_info name, INFO)
{
    (void)id;
    if (name == CL_PLATFORM_EXTENSIONS)
        return LAZY_TEXT("cl_khr_icd");
    if (name == CL_PLATFORM_VERSION)
        return LAZY_TEXT("OpenCL 3.0 lazy");
    return LAZY_TEXT("LAZY");
}

static cl_int CL_API_CALL device_ids(cl_platform_id id, cl_device_type type, cl_uint room,
                                     cl_device_id *list, cl_uint *count)
{
    (void)id;
    if (!(type & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; list && i < room && i < COUNT_OF(devices); i++)
        list[i] = (cl_device_id)&devices[i];
    if (count)
        *count = COUNT_OF(devices);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info name, INFO)
{
    (void)device;
    switch (name) {
    case CL_DEVICE_NAME:
    case CL_DRIVER_VERSION:
        return LAZY_TEXT("sloth");
    case CL_DEVICE_TYPE:
        return LAZY_ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM:
        return LAZY_ANSWER(void *, &platform);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *list, api_context_notify_fn notify,
                                             void *data, cl_int *error)
{
    struct lazy_object *context = lazy_new(NULL, error);

    (void)properties, (void)count, (void)list;
    context->work = (struct lazy_work){.function = (api_fn)notify, .to = data};
    return (cl_context)context;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties flags, cl_int *error)
{
    struct lazy_object *queue = lazy_new(context, error);

    queue->device = (struct lazy_object *)device;
    queue->flags = flags;
    return (cl_command_queue)queue;
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *error)
{
    struct lazy_object *buffer = lazy_new(context, error);

    buffer->flags = flags;
    buffer->size = size;
    buffer->bytes = host;
    buffer->owns_bytes = !(flags & CL_MEM_USE_HOST_PTR);
    if (buffer->owns_bytes)
        buffer->bytes = calloc(1, size);
    if (flags & CL_MEM_COPY_HOST_PTR)
        memcpy(buffer->bytes, host, size);
    return (cl_mem)buffer;
}

static cl_int CL_API_CALL set_destructor(void *object, api_fn function, void *data)
{
    lazy_add_callback(&((struct lazy_object *)object)->destructors, function, data);
    return CL_SUCCESS;
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *error)
{
    (void)count, (void)texts, (void)lengths;
    return lazy_new(context, error);
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *error)
{
    struct lazy_object *kernel = lazy_new(((struct lazy_object *)program)->context, error);

    kernel->program = (struct lazy_object *)program;
    lazy_hold(kernel, program);
    strncpy(kernel->name, name, sizeof kernel->name - 1);
    kernel->work.action = LAZY_ADD;
    if (strcmp(name, "poll") == 0)
        kernel->work.action = LAZY_POLL;
    if (strcmp(name, "fault") == 0)
        kernel->work.action = LAZY_FAULT;
    return (cl_kernel)kernel;
}

static cl_int CL_API_CALL set_argument(cl_kernel handle, cl_uint index, size_t size,
                                       const void *value)
{
    struct lazy_object *kernel = (struct lazy_object *)handle;

    (void)size;
    if (index < COUNT_OF(kernel->work.memory))
        kernel->work.memory[index] = *(struct lazy_object *const *)value;
    else
        kernel->work.size = *(const cl_uint *)value;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL argument_info(cl_kernel kernel, cl_uint index, cl_uint name, INFO)
{
    static const char *const names[] = {"sum", "shared", "n"}, *const types[] = {"int*", "int*",
                                                                                 "int"};
    static const cl_uint spaces[] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                     CL_KERNEL_ARG_ADDRESS_PRIVATE};

    (void)kernel;
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return LAZY_TEXT(names[index]);
    case CL_KERNEL_ARG_TYPE_NAME:
        return LAZY_TEXT(types[index]);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return LAZY_ANSWER(cl_uint, spaces[index]);
    default:
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    }
}

/* For queues, buffers, programs and kernels, whose queries have different names. */
static cl_int CL_API_CALL object_info(const struct lazy_object *object, cl_uint name, INFO)
{
    switch (name) {
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
        return LAZY_ANSWER(void *, object->context);
    case CL_QUEUE_DEVICE:
        return LAZY_ANSWER(void *, object->device);
    case CL_QUEUE_PROPERTIES:
    case CL_MEM_FLAGS:
        return LAZY_ANSWER(cl_bitfield, object->flags);
    case CL_MEM_SIZE:
        return LAZY_ANSWER(size_t, object->size);
    case CL_KERNEL_PROGRAM:
        return LAZY_ANSWER(void *, object->program);
    case CL_KERNEL_FUNCTION_NAME:
        return LAZY_TEXT(object->name);
    case CL_KERNEL_NUM_ARGS:
        return LAZY_ANSWER(cl_uint, 3);
    default:
        return CL_INVALID_VALUE;
    }
}

static void *CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                                   cl_uint alignment)
{
    (void)context, (void)flags, (void)alignment;
    return malloc(size);
}

static void CL_API_CALL svm_free(cl_context context, void *pointer)
{
    (void)context;
    free(pointer);
}

static void *CL_API_CALL platform_address(cl_platform_id id, const char *name)
{
    (void)id;
    return lazy_command_extension(name);
}

static void serve_objects(void)
{
    static const enum api_slot counted[] = {
        API_clRetainContext, API_clRetainCommandQueue, API_clRetainMemObject,
        API_clRetainProgram, API_clRetainKernel,       API_clRetainEvent,
    };
    static const enum api_slot queries[] = {API_clGetCommandQueueInfo, API_clGetMemObjectInfo,
                                            API_clGetProgramInfo, API_clGetKernelInfo};

    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        lazy_table.slot[counted[i]] = (api_fn)lazy_retain;
        lazy_table.slot[counted[i] + 1] = (api_fn)lazy_release;
    }
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        lazy_table.slot[queries[i]] = (api_fn)object_info;
    lazy_table.slot[API_clSetMemObjectDestructorCallback] = (api_fn)set_destructor;
    lazy_table.slot[API_clSetContextDestructorCallback] = (api_fn)set_destructor;
    LAZY_SERVE(clGetPlatformInfo, platform_info);
    LAZY_SERVE(clGetDeviceIDs, device_ids);
    LAZY_SERVE(clGetDeviceInfo, device_info);
    LAZY_SERVE(clCreateContext, create_context);
    LAZY_SERVE(clCreateCommandQueue, create_queue);
    LAZY_SERVE(clCreateBuffer, create_buffer);
    LAZY_SERVE(clCreateProgramWithSource, create_program);
    LAZY_SERVE(clCreateKernel, create_kernel);
    LAZY_SERVE(clSetKernelArg, set_argument);
    LAZY_SERVE(clGetKernelArgInfo, argument_info);
    LAZY_SERVE(clSVMAlloc, svm_alloc);
    LAZY_SERVE(clSVMFree, svm_free);
    LAZY_SERVE(clGetExtensionFunctionAddressForPlatform, platform_address);
}

static cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id *list, cl_uint *count)
{
    serve_objects();
    lazy_serve_commands();
    if (list && room)
        *list = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

COMPILER_EXPORT void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)platform_ids;
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)platform_info;
    return NULL;
}
