/* Blurs a 1080p image of floats again and again, from one buffer into another and back. With
 * "shapes", each launch is a small one of a size of its own. bench_check COUNT [shapes] */
#include "api.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
};

static const char *source =
    "kernel void blur(global const float *in, global float *out, int width, int height) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    float sum = 0;\n"
    "    for (int down = -1; down <= 1; down++)\n"
    "        for (int across = -1; across <= 1; across++)\n"
    "            sum += in[clamp(y + down, 0, height - 1) * width + clamp(x + across, 0, width - "
    "1)];\n"
    "    out[y * width + x] = sum / 9;\n"
    "}\n";

static cl_int blur(cl_command_queue queue, cl_kernel kernel, cl_mem in, cl_mem out, cl_int width,
                   cl_int height)
{
    const size_t global[] = {(size_t)width, (size_t)height}, local[] = {64, 1};

    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof width, &width);
    clSetKernelArg(kernel, 3, sizeof height, &height);
    return clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL);
}

int main(int argc, char **argv)
{
    static float pixels[WIDTH * HEIGHT];
    cl_int status = CL_SUCCESS;
    cl_device_id device;

    if (argc < 2 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 2;
    for (size_t i = 0; i < sizeof pixels / sizeof *pixels; i++)
        pixels[i] = (float)(i % 997 + i * i % 61);

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_mem images[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, NULL),
                       clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof pixels, NULL, NULL)};

    clBuildProgram(program, 0, NULL, "", NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "blur", NULL);
    for (int i = 0; i < strtol(argv[1], NULL, 10) && status == CL_SUCCESS; i++) {
        if (argc > 2)
            status = blur(queue, kernel, images[0], images[1], 64 * (i + 1), 1);
        else
            status = blur(queue, kernel, images[i % 2], images[1 - i % 2], WIDTH, HEIGHT);
    }
    return status != CL_SUCCESS || clFinish(queue) != CL_SUCCESS;
}
