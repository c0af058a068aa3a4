#include "test_kernel.h"

#include "common/string_list.h"
#include "os_program.h"
#include "slots.h"

#include <string.h>

enum {
    COUNT = 64
};

#define CALL(name) PLATFORM_CALL(platform, name)

static const char *failure(const char *function, cl_int status)
{
    return format("%s returned %d", function, (int)status);
}

static const char *build(const struct icd_platform *platform, cl_context context,
                         cl_device_id device, cl_kernel *kernel)
{
    const char *source =
        "kernel void check(global int *out) { int i = get_global_id(0); out[i] = 3 * i + 1; }";
    cl_int status = CL_SUCCESS;
    cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, NULL, &status);
    static char log[65536];

    if (!program)
        return failure("clCreateProgramWithSource", status);
    status = CALL(clBuildProgram)(program, 1, &device, "", NULL, NULL);
    if (status != CL_SUCCESS) {
        api_clGetProgramBuildInfo ask = CALL(clGetProgramBuildInfo);

        ask(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
        os_program_say("\n");
        os_program_say(log);
        return format("%s: %.*s", failure("clBuildProgram", status), (int)strcspn(log, "\n"), log);
    }
    *kernel = CALL(clCreateKernel)(program, "check", &status);
    if (!*kernel)
        return failure("clCreateKernel", status);
    return NULL;
}

static const char *run(const struct icd_platform *platform, cl_context context, cl_device_id device,
                       cl_kernel kernel)
{
    const size_t size = COUNT;
    cl_int status = CL_SUCCESS, values[COUNT] = {0};
    cl_command_queue queue;

    if (slots_has(platform, API_clCreateCommandQueue))
        queue = CALL(clCreateCommandQueue)(context, device, 0, &status);
    else
        queue = CALL(clCreateCommandQueueWithProperties)(context, device, NULL, &status);
    if (!queue)
        return failure("clCreateCommandQueue", status);

    cl_mem buffer = CALL(clCreateBuffer)(context, CL_MEM_READ_WRITE, sizeof values, NULL, &status);
    if (!buffer)
        return failure("clCreateBuffer", status);
    status = CALL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer);
    if (status != CL_SUCCESS)
        return failure("clSetKernelArg", status);
    status = CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
    if (status != CL_SUCCESS)
        return failure("clEnqueueNDRangeKernel", status);
    status =
        CALL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    if (status != CL_SUCCESS)
        return failure("clEnqueueReadBuffer", status);
    for (int i = 0; i < COUNT; i++) {
        if (values[i] != 3 * i + 1)
            return format("item %d came out as %d instead of %d", i, (int)values[i], 3 * i + 1);
    }
    return NULL;
}

static struct kernel_result failed(const char *words)
{
    return (struct kernel_result){.words = words};
}

static struct kernel_result passed(const char *words)
{
    return (struct kernel_result){.counts_as_working = true, .words = words};
}

struct kernel_result test_kernel_run(const struct icd_platform *platform, cl_device_id device,
                                     void (*announce)(const char *))
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform->id, 0};
    api_clGetDeviceInfo ask = CALL(clGetDeviceInfo);
    cl_bool can_compile = CL_TRUE;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = NULL;

    ask(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof can_compile, &can_compile, NULL);
    announce("creating a context");

    cl_context context = CALL(clCreateContext)(properties, 1, &device, NULL, NULL, &status);
    if (!context)
        return failed(failure("clCreateContext", status));
    if (!can_compile)
        return passed("not tried: the device has no compiler");
    announce("building a kernel");

    const char *fault = build(platform, context, device, &kernel);
    if (fault)
        return failed(fault);
    announce("running a kernel");
    fault = run(platform, context, device, kernel);
    if (fault)
        return failed(fault);
    return passed("correct");
}
