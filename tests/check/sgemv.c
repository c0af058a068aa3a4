/* Calls CLBlast's Sgemv with a beta of 0, for which BLAS says that y need not be set.
 * sgemv [set] */
#include "api.h"

#include <clblast_c.h>

enum {
    SIDE = 48
};

int main(int argc, char **argv)
{
    static float zeros[SIDE * SIDE];
    cl_platform_id platform;
    cl_device_id device;

    (void)argv;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 2;

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIDE * sizeof *zeros, zeros, NULL);
    cl_mem y = clCreateBuffer(context, CL_MEM_READ_WRITE, SIDE * sizeof *zeros, NULL, NULL);

    if (argc > 1)
        clEnqueueWriteBuffer(queue, y, CL_TRUE, 0, SIDE * sizeof *zeros, zeros, 0, NULL, NULL);

    CLBlastStatusCode status = CLBlastSgemv(CLBlastLayoutColMajor, CLBlastTransposeNo, SIDE, SIDE,
                                            1, a, 0, SIDE, x, 0, 1, 0, y, 0, 1, &queue, NULL);
    return status != CLBlastSuccess || clFinish(queue) != CL_SUCCESS;
}
