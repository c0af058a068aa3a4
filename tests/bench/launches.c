/* Prints the nanoseconds per launch in a stream of COUNT empty kernels on the first device, and
 * that device's name. With `events`, each launch also sets an argument, and makes and releases an
 * event. bench_launches COUNT plain|events */
#include "api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool launch(cl_command_queue queue, cl_kernel kernel, long count, bool has_events)
{
    const size_t size = 1;
    cl_int status = CL_SUCCESS;
    cl_event event;

    for (cl_int i = 0; i < count && status == CL_SUCCESS; i++) {
        if (has_events || !i)
            clSetKernelArg(kernel, 0, sizeof i, &i);
        status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL,
                                        has_events ? &event : NULL);
        if (has_events && status == CL_SUCCESS)
            clReleaseEvent(event);
    }
    return status == CL_SUCCESS && clFinish(queue) == CL_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *source = "kernel void nothing(int unused) {}";
    struct timespec start, end;
    cl_device_id device;
    char name[256] = "";

    if (argc != 3 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 2;

    long count = strtol(argv[1], NULL, 10);
    bool has_events = strcmp(argv[2], "events") == 0;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    clBuildProgram(program, 0, NULL, "", NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "nothing", NULL);
    if (!launch(queue, kernel, count / 10, has_events))
        return 1;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (!launch(queue, kernel, count, has_events))
        return 1;
    clock_gettime(CLOCK_MONOTONIC, &end);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    printf("%f %s\n",
           ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
               (double)count,
           name);
    return 0;
}
