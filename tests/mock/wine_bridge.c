/* A Windows driver that runs kernels on the host's OpenCL, through Wine's own opencl.dll. Wine's
 * handles point at the host's tables, so each is wrapped. It has what examples/saxpy.c calls. */
#include "api.h"
#include "os.h"

#include <stdlib.h>
#include <string.h>

#define WINE(name) ((api_##name)os_symbol(os_open("C:\\windows\\system32\\opencl.dll"), #name))

struct wrapper {
    const struct api_table *dispatch;
    void *handle;
};

static const struct api_table table;

static void *wrap(void *handle)
{
    struct wrapper *wrapper = handle ? malloc(sizeof *wrapper) : NULL;

    if (wrapper)
        *wrapper = (struct wrapper){&table, handle};
    return wrapper;
}

static void *bare(const void *wrapper)
{
    return ((const struct wrapper *)wrapper)->handle;
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                        void *value, size_t *size_ret)
{
    return WINE(clGetPlatformInfo)(bare(platform), name, size, value, size_ret);
}

static cl_int CL_API_CALL first_device(cl_platform_id platform, cl_device_type type, cl_uint room,
                                       cl_device_id *devices, cl_uint *count)
{
    cl_int status = WINE(clGetDeviceIDs)(bare(platform), type, room ? 1 : 0, devices, count);

    if (status == CL_SUCCESS && devices)
        devices[0] = wrap(devices[0]);
    return status;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             api_context_notify_fn notify, void *data,
                                             cl_int *status)
{
    cl_device_id device = bare(devices[0]);

    return wrap(WINE(clCreateContext)(properties, count ? 1 : 0, &device, notify, data, status));
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties flags, cl_int *status)
{
    return wrap(WINE(clCreateCommandQueue)(bare(context), bare(device), flags, status));
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *status)
{
    return wrap(WINE(clCreateBuffer)(bare(context), flags, size, host, status));
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *status)
{
    return wrap(WINE(clCreateProgramWithSource)(bare(context), count, texts, lengths, status));
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, api_program_notify_fn notify, void *data)
{
    return WINE(clBuildProgram)(bare(program), count, devices, options, notify, data);
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status)
{
    return wrap(WINE(clCreateKernel)(bare(program), name, status));
}

static cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size,
                                       const void *value)
{
    cl_mem buffer = size == sizeof(cl_mem) ? bare(*(void *const *)value) : NULL;

    return WINE(clSetKernelArg)(bare(kernel), index, size, buffer ? &buffer : value);
}

static cl_int CL_API_CALL run(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    return WINE(clEnqueueNDRangeKernel)(bare(queue), bare(kernel), dimensions, offset, global,
                                        local, waits, wait_list, event);
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, void *host, cl_uint waits,
                                      const cl_event *wait_list, cl_event *event)
{
    return WINE(clEnqueueReadBuffer)(bare(queue), bare(buffer), blocking, offset, size, host, waits,
                                     wait_list, event);
}

static const struct api_table table = {{
    [API_clGetPlatformInfo] = (api_fn)platform_info,
    [API_clGetDeviceIDs] = (api_fn)first_device,
    [API_clCreateContext] = (api_fn)create_context,
    [API_clCreateCommandQueue] = (api_fn)create_queue,
    [API_clCreateBuffer] = (api_fn)create_buffer,
    [API_clCreateProgramWithSource] = (api_fn)create_program,
    [API_clBuildProgram] = (api_fn)build,
    [API_clCreateKernel] = (api_fn)create_kernel,
    [API_clSetKernelArg] = (api_fn)set_argument,
    [API_clEnqueueNDRangeKernel] = (api_fn)run,
    [API_clEnqueueReadBuffer] = (api_fn)read_buffer,
}};

/* The linker exports everything when nothing is marked. */
cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                          cl_uint *num_platforms)
{
    cl_int status = WINE(clGetPlatformIDs)(num_entries ? 1 : 0, platforms, NULL);

    if (status == CL_SUCCESS && platforms)
        platforms[0] = wrap(platforms[0]);
    if (num_platforms)
        *num_platforms = 1;
    return platforms ? status : CL_SUCCESS;
}
