/* Prints the nanoseconds per launch of a kernel that changes a buffer, which is given new contents
 * each time. With a folder, the program itself reads the buffer and writes it there, before and
 * after each launch.
 * bench_captures COUNT BYTES [FOLDER]
 * With a word in place of the bytes, each launch has a new SVM allocation or a new queue, all of
 * which stay; or waits for a user event that is set when all have been enqueued.
 * bench_captures COUNT svm|queues|gated */
#include "api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static size_t size;

static bool dump(const char *folder, void *data)
{
    static unsigned number;
    char path[4096];

    if (!folder)
        return true;
    (void)snprintf(path, sizeof path, "%s/%u", folder, number++);

    FILE *file = fopen(path, "wb");
    if (!file)
        return false;

    cl_int status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL);
    bool is_written = status == CL_SUCCESS && fwrite(data, size, 1, file) == 1;
    return fclose(file) == 0 && is_written;
}

static bool launch(cl_kernel kernel, const char *folder, void *data)
{
    static cl_int round;
    const size_t one = 1;

    round++;
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof round, &round, 0, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    return dump(folder, data) &&
           clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) ==
               CL_SUCCESS &&
           dump(folder, data);
}

static bool launch_anew(cl_kernel kernel, const char *way, cl_event gate)
{
    const size_t one = 1;

    if (strcmp(way, "svm") == 0)
        clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0));
    if (strcmp(way, "queues") == 0)
        queue = clCreateCommandQueue(context, device, 0, NULL);
    if (strcmp(way, "gated") == 0)
        clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) == CL_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *source = "kernel void bump(global int *a) { a[1]++; }";
    struct timespec start, end;

    if (argc < 3 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 2;
    size = strtoul(argv[2], NULL, 10);

    bool is_anew = size == 0;
    if (is_anew)
        size = 256;

    long count = strtol(argv[1], NULL, 10);
    void *data = calloc(size, 1);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "bump", NULL);
    bool is_fine = launch(kernel, argv[3], data) && clFinish(queue) == CL_SUCCESS;

    cl_event gate = clCreateUserEvent(context, NULL);

    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < count && is_fine; i++) {
        if (is_anew)
            is_fine = launch_anew(kernel, argv[2], gate);
        else
            is_fine = launch(kernel, argv[3], data);
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n",
           ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
               (double)count);
    free(data);
    return !is_fine;
}
