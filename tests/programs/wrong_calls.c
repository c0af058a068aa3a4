/* Makes calls that a driver must refuse, for the hints. Before each, it names the mistake in a
 * call that stands out in the trace. With an argument, it shows a context's callback instead. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>

static const char *source =
    "typedef struct { int a, b, c; } trio;\n"
    "kernel void blur(global int *out, short radius, local int *tile, trio t)\n"
    "{ tile[0] = radius + t.a; out[0] = tile[0]; }\n"
    "kernel __attribute__((reqd_work_group_size(4, 2, 1))) void tiled(global int *out)\n"
    "{ out[0] = 1; }\n"
    "kernel void wide(global long16 *out, long16 v) { *out = v; }\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel blur, tiled;
static cl_mem small, large;
static char host[4096];

static void next(const char *mistake)
{
    clGetExtensionFunctionAddressForPlatform(platform, mistake);
}

static void launch(cl_kernel kernel, size_t width, size_t height, const size_t *local)
{
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){width, height}, local, 0, NULL, NULL);
}

static void get_arguments_wrong(void)
{
    next("unset");
    clSetKernelArg(blur, 0, sizeof(cl_mem), &small);
    clSetKernelArg(blur, 2, 16, NULL);
    launch(blur, 8, 8, NULL);
    next("index");
    clSetKernelArg(tiled, 1, 4, host);
    next("size");
    clSetKernelArg(blur, 1, 16, host);
    next("largest size");
    clSetKernelArg(clCreateKernel(program, "wide", NULL), 1, 8, host);
    next("struct size");
    clSetKernelArg(blur, 3, 8, host);
    next("no value");
    clSetKernelArg(blur, 1, 2, NULL);
    next("local value");
    clSetKernelArg(blur, 2, 12, host);
    next("local empty");
    clSetKernelArg(blur, 2, 0, NULL);
    next("local large");
    clSetKernelArg(blur, 2, 1 << 30, NULL);
}

static void get_launches_wrong(void)
{
    next("right");
    clSetKernelArg(blur, 1, 2, host);
    clSetKernelArg(blur, 2, 32768, NULL);
    clSetKernelArg(blur, 2, 16, NULL);
    clSetKernelArg(blur, 3, 12, host);
    clSetKernelArg(tiled, 0, sizeof(cl_mem), &small);
    next("divides");
    launch(blur, 8, 10, (size_t[]){2, 3});
    next("group large");
    launch(blur, 1024, 1024, (size_t[]){1024, 512});
    next("required");
    launch(tiled, 8, 8, (size_t[]){2, 4});
}

static void get_memory_wrong(void)
{
    const cl_image_desc flat = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};

    next("write");
    clEnqueueWriteBuffer(queue, small, CL_TRUE, 500, 13, host, 0, NULL, NULL);
    next("copy");
    clEnqueueCopyBuffer(queue, large, small, 1536, 8, 512, 0, NULL, NULL);
    next("fill");
    clEnqueueFillBuffer(queue, large, host, 4, 2048, 4, 0, NULL, NULL);
    next("no pointer to read to");
    clEnqueueReadBuffer(queue, small, CL_TRUE, 0, 512, NULL, 0, NULL, NULL);
    next("empty buffer");
    clCreateBuffer(context, 0, 0, NULL, NULL);
    next("pointer");
    clCreateBuffer(context, 0, 16, host, NULL);
    next("flag");
    clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, NULL, NULL);
    next("misaligned");
    clCreateSubBuffer(large, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){6, 8}, NULL);
    next("region");
    clCreateSubBuffer(small, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 513}, NULL);
    next("format");
    clCreateImage(context, 0, &(cl_image_format){CL_RGx, CL_FLOAT}, &flat, NULL, NULL);
}

static void get_the_rest_wrong(void)
{
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_event foreign = clCreateUserEvent(other, NULL);
    cl_program unbuilt = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    next("name");
    clCreateKernel(program, "blurr", NULL);
    next("unbuilt");
    clCreateKernel(unbuilt, "blur", NULL);
    next("option");
    clBuildProgram(unbuilt, 0, NULL, "-DA -cl-intel-no-prera-scheduling -w", NULL, NULL);
    next("context");
    clSetUserEventStatus(foreign, CL_COMPLETE);
    clEnqueueReadBuffer(queue, small, CL_TRUE, 0, 4, host, 1, &foreign, NULL);
    next("type");
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &(cl_device_id){NULL}, NULL);
    next("answer");
    clGetKernelInfo(tiled, CL_KERNEL_FUNCTION_NAME, 5, host, NULL);
    next("answer for a device");
    clGetKernelWorkGroupInfo(tiled, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 1, host, NULL);
    next("no such query");
    clGetKernelInfo(tiled, 0x7777, 5, host, NULL);
}

/* Oclgrind passes the program's data in the place of the details. */
#define CALLBACK(name)                                                                             \
    static void CL_CALLBACK name(const char *text, const void *details, size_t size, void *data)   \
    {                                                                                              \
        (void)text, (void)size;                                                                    \
        printf("told=%s %s\n", #name, (const char *)(data ? data : details));                      \
    }

CALLBACK(first)
CALLBACK(second)
CALLBACK(third)
CALLBACK(fourth)

static void provoke(void(CL_CALLBACK *function)(const char *, const void *, size_t, void *),
                    char *data)
{
    cl_int status;

    context = clCreateContext(NULL, 1, &device, function, data, &status);
    printf("status=%d\n", status);
    if (!context)
        return;
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    clSetKernelArg(clCreateKernel(program, "blur", NULL), 1, 16, host);
}

int main(int argc, char **argv)
{
    (void)argv;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (argc > 1) {
        provoke(NULL, NULL);
        provoke(NULL, "data");
        provoke(first, "a");
        provoke(first, "b");
        provoke(second, "c");
        provoke(third, "d");
        provoke(fourth, "e");
        return 0;
    }
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
    blur = clCreateKernel(program, "blur", NULL);
    tiled = clCreateKernel(program, "tiled", NULL);
    small = clCreateBuffer(context, 0, 512, NULL, NULL);
    large = clCreateBuffer(context, 0, 2048, NULL, NULL);
    get_arguments_wrong();
    get_launches_wrong();
    get_memory_wrong();
    get_the_rest_wrong();
    return 0;
}
