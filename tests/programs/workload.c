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

static void print_queue(cl_command_queue queue)
{
    cl_queue_properties list[8] = {0};
    cl_command_queue_properties bits = 99;
    size_t size = 99;

    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL);

    cl_int status =
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    printf("queue=%u %d %u %u\n", (unsigned)bits, (int)status, (unsigned)size, (unsigned)list[1]);
}

static void work_untimed(cl_command_queue queue, cl_kernel kernel, cl_mem buffer)
{
    static float values[1024] = {1};
    const size_t global = 1024, local = 16;
    cl_ulong time = 0;
    cl_event event;

    print_queue(queue);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, &event);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(float), values, 1, &event, NULL);

    cl_int status =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    printf("time=%d %u\nvalue=%.4f\n", (int)status, (unsigned)time, (double)values[0]);
    clReleaseEvent(event);
    clReleaseCommandQueue(queue);
}

/* Works on three queues without profiling, each made in another way, and prints what it sees. */
COMMAND(untimed, 1)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, 0, 0};
    cl_kernel kernel = prepare(args[0]);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    const float factor = 2.5F;

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    work_untimed(clCreateCommandQueue(context, device, 0, NULL), kernel, buffer);
    work_untimed(clCreateCommandQueueWithProperties(context, device, NULL, NULL), kernel, buffer);
    work_untimed(clCreateCommandQueueWithProperties(context, device, list, NULL), kernel, buffer);
}

static cl_int state_of(cl_event event)
{
    cl_int state = 99;

    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

/* Two queues are held up by a user event, one of them through the other; and then are free. */
COMMAND(held_up, 1)
{
    cl_kernel kernel = prepare(args[0]);
    cl_command_queue first = clCreateCommandQueue(context, device, 0, NULL);
    cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 1 << 20, NULL, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), behind, last;
    const size_t size = 1 << 15;
    const float factor = 2;

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    clEnqueueMarkerWithWaitList(first, 1, &gate, NULL);
    clEnqueueNDRangeKernel(first, kernel, 1, NULL, &size, NULL, 0, NULL, &behind);
    clEnqueueNDRangeKernel(second, kernel, 1, NULL, &size, NULL, 1, &behind, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clEnqueueNDRangeKernel(second, kernel, 1, NULL, &size, NULL, 0, NULL, &last);
    printf("state=%d\n", (int)state_of(last));
    clFinish(second);
}

/* The kernel writes through a null pointer. */
COMMAND(wild_kernel, 1)
{
    const size_t size = 1;
    cl_mem none = NULL;
    cl_kernel kernel = prepare(args[0]);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &none);
    clSetKernelArg(kernel, 1, sizeof(float), &(float){2});
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
    printf("finish=%d\n", (int)clFinish(queue));
}

COMMAND(scalars, 1)
{
    prepare(args[0]);

    cl_program program =
        program_from("kernel void k(char a, ushort b, long c, float d, int3 e, uint f) {}");
    clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, 1, &(cl_char){-3});
    clSetKernelArg(kernel, 1, 2, &(cl_ushort){65535});
    clSetKernelArg(kernel, 2, 8, &(cl_long){-5000000000});
    clSetKernelArg(kernel, 3, 4, &(cl_float){0.1F});
    clSetKernelArg(kernel, 4, 16, (cl_int[]){1, -2, 3, 4});
    clSetKernelArg(kernel, 5, 4, &(cl_uint){4000000000});
}

COMMAND(bad_source, 1)
{
    context = client_context(client_platform(args[0]));
    clBuildProgram(program_from("kernel void k(global int *out)\n{\n    *out = misspelt;\n}\n"), 0,
                   NULL, "", NULL, NULL);
}
