/* Launches a small kernel on one large buffer. With "change", that takes turns among four contents,
 * and otherwise it is only read.
 * bench_replay COUNT BYTES read|change */
#include "api.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *source = "kernel void advance(global int *large, global int *small, int changes)"
                         "{ *small += *large + 1; *large = (*large + changes) % 4; }";
    const size_t one = 1;
    cl_device_id device;
    cl_int zero = 0, status = CL_SUCCESS;

    if (argc < 4 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 2;

    const size_t size = strtoul(argv[2], NULL, 10);
    const cl_int changes = strcmp(argv[3], "change") == 0;
    void *data = calloc(size, 1);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_mem large = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
    cl_mem small = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, NULL);

    free(data);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &large);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &small);
    clSetKernelArg(kernel, 2, sizeof changes, &changes);
    for (long i = strtol(argv[1], NULL, 10); i > 0 && status == CL_SUCCESS; i--)
        status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    return status != CL_SUCCESS || clFinish(queue) != CL_SUCCESS;
}
