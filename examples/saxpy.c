/* Computes y = a * x + y on the first device of every platform, and checks the result. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 256,
    MOST_PLATFORMS = 16,
};

static const char *source = "kernel void saxpy(float a, global const float *x, global float *y)\n"
                            "{ size_t i = get_global_id(0); y[i] = a * x[i] + y[i]; }\n";

static void check(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        (void)fprintf(stderr, "saxpy: %s failed with %d\n", step, (int)status);
        exit(EXIT_FAILURE);
    }
}

static cl_kernel build_kernel(cl_context context)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);

    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "clBuildProgram");

    cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
    check(status, "clCreateKernel");
    clReleaseProgram(program);
    return kernel;
}

static cl_mem upload(cl_context context, float *values)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   COUNT * sizeof(float), values, &status);

    check(status, "clCreateBuffer");
    return buffer;
}

static void saxpy(cl_device_id device, float a, float *x, float *y)
{
    const size_t size = COUNT;
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);

    check(status, "clCreateContext");

    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");

    cl_kernel kernel = build_kernel(context);
    cl_mem x_buffer = upload(context, x), y_buffer = upload(context, y);
    check(clSetKernelArg(kernel, 0, sizeof a, &a), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &x_buffer), "clSetKernelArg");
    check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &y_buffer), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, size * sizeof *y, y, 0, NULL, NULL),
          "clEnqueueReadBuffer");
    clReleaseMemObject(x_buffer);
    clReleaseMemObject(y_buffer);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static bool is_right_on(cl_device_id device)
{
    float x[COUNT], y[COUNT];
    int right = 0;

    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    saxpy(device, 2, x, y);
    for (int i = 0; i < COUNT; i++)
        right += y[i] == (float)(2 * i + 1);
    return right == COUNT;
}

int main(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count, ran = 0, right = 0;

    check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count), "clGetPlatformIDs");
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id device;
        char name[256] = "";

        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
            printf("%s: no device\n", name);
        } else {
            bool is_right = is_right_on(device);

            printf("%s: %s\n", name, is_right ? "correct" : "WRONG");
            ran++;
            right += is_right;
        }
        (void)fflush(stdout);
    }
    return ran && right == ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
