/* Commands that do real work, and make real mistakes, on a real driver. */
#include "client.h"

static cl_device_id device;
static cl_context context;

static cl_program program_from(const char *source)
{
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static cl_kernel prepare(const char *platform_name)
{
    cl_platform_id platform = client_platform(platform_name);

    device = client_device(platform);
    context = client_context(platform);

    cl_program program =
        program_from("kernel void scale(global float *values, float factor) {\n"
                     "    float value = values[get_global_id(0)];\n"
                     "    for (int i = 0; i < 50; i++) value = sin(value) * factor;\n"
                     "    values[get_global_id(0)] = value; }");
    if (clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL) != CL_SUCCESS)
        client_fail("the build failed");
    return clCreateKernel(program, "scale", NULL);
}

COMMAND(mistakes, 1)
{
    cl_kernel kernel = prepare(args[0]);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    const size_t size = 1 << 20;
    const float factor = 2;
    cl_ulong time;
    cl_event event;

    clBuildProgram(program_from("kernel void k() { misspelt = 1; }"), 0, NULL, "-DN=4", NULL, NULL);
    clCompileProgram(program_from("void f() { also_wrong(; }"), 0, NULL, "", 0, NULL, NULL, NULL,
                     NULL);
    clSetKernelArg(kernel, 2, sizeof factor, &factor);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof factor, &factor, 0, NULL, &event);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    clGetKernelSuggestedLocalWorkSize(queue, kernel, 1, NULL, &size, &(size_t){0});
}

COMMAND(failed_link, 1)
{
    cl_platform_id platform = client_platform(args[0]);
    cl_program program;

    context = client_context(platform);
    program = program_from("void absent(void); kernel void k() { absent(); }");
    clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL);
    clLinkProgram(context, 0, NULL, "", 1, &program, NULL, NULL, NULL);
}

/* Three rounds of upload and kernel. The events are released early, late, and never. */
COMMAND(profile, 1)
{
    static float values[1 << 16];
    cl_kernel kernel = prepare(args[0]);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
    const size_t size = sizeof values / sizeof values[0];
    const float factor = 2;

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    for (int round = 0; round < 3; round++) {
        cl_ulong start = 0, end = 0;
        cl_event event;

        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof values, values, 0, NULL, &event);
        clReleaseEvent(event);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event);
        clFinish(queue);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        printf("took=%llu\n", (unsigned long long)(end - start));
        if (round < 2)
            clReleaseEvent(event);
    }
}
