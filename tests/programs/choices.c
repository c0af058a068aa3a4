/* Commands that show which devices a program gets, and what the fallbacks make of a request. */
#include "client.h"

static void show_devices(const char *key, cl_platform_id platform, cl_device_type type)
{
    cl_device_id devices[8];
    cl_uint count = 0;
    cl_int status = clGetDeviceIDs(platform, type, 8, devices, &count);

    printf("%s=", key);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        char name[256] = "";

        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        printf(i ? " %s" : "%s", name);
    }
    if (status != CL_SUCCESS)
        printf("%d", (int)status);
    puts("");
}

COMMAND(devices, 0)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;

    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count; i++)
        show_devices("devices", platforms[i], CL_DEVICE_TYPE_ALL);
}

/* A mock's context answers as its first device does. */
static void show_context(const char *key, cl_device_type type)
{
    cl_int status;
    cl_context context = clCreateContextFromType(NULL, type, NULL, NULL, &status);
    char name[256];

    if (context && clGetDeviceInfo((cl_device_id)context, CL_DEVICE_NAME, sizeof name, name,
                                   NULL) == CL_SUCCESS)
        printf("%s=%s\n", key, name);
    else
        printf("%s=%d\n", key, (int)status);
}

COMMAND(device_types, 0)
{
    show_devices("default", NULL, CL_DEVICE_TYPE_DEFAULT);
    show_devices("gpu", NULL, CL_DEVICE_TYPE_GPU);
    show_devices("cpu", NULL, CL_DEVICE_TYPE_CPU);
    show_context("default_context", CL_DEVICE_TYPE_DEFAULT);
    show_context("gpu_context", CL_DEVICE_TYPE_GPU);
    show_context("cpu_context", CL_DEVICE_TYPE_CPU);
    printf("no_room=%d\n",
           (int)clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 0, &(cl_device_id){NULL}, NULL));
}

/* Each line is the case, the calls that the mock notes for it, and the status. */
#define TRY(name, call) (printf("%s=", name), printf("%d\n", (int)(call)))
#define MAKE(name, call) TRY(name, (status = 1, (call), status))

static void try_new_creators(cl_context context, cl_device_id device)
{
    const cl_image_format *format = &(cl_image_format){CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = 4,
                           .image_height = 5,
                           .image_depth = 6,
                           .image_row_pitch = 7,
                           .image_slice_pitch = 8};
    typedef cl_ulong list[7];
    cl_int status;

    MAKE("queue", clCreateCommandQueueWithProperties(context, device,
                                                     (list){CL_QUEUE_PROPERTIES, 2}, &status));
    MAKE("device_queue", clCreateCommandQueueWithProperties(
                             context, device, (list){CL_QUEUE_PROPERTIES, 5}, &status));
    MAKE("sized_queue",
         clCreateCommandQueueWithProperties(context, device, (list){CL_QUEUE_SIZE, 5}, &status));
    MAKE("sampler", clCreateSamplerWithProperties(
                        context, (list){CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR}, &status));
    MAKE("mip_sampler",
         clCreateSamplerWithProperties(context, (list){CL_SAMPLER_LOD_MIN, 1}, &status));
    MAKE("buffer", clCreateBufferWithProperties(context, (list){0}, 4, 64, NULL, &status));
    MAKE("shared_buffer",
         clCreateBufferWithProperties(context, (list){0x2051, 1}, 4, 64, NULL, &status));
    MAKE("image_2d", clCreateImage(context, 4, format, &shape, NULL, &status));
    shape.image_type = CL_MEM_OBJECT_IMAGE3D;
    MAKE("image_3d", clCreateImageWithProperties(context, NULL, 4, format, &shape, NULL, &status));
    shape.image_type = CL_MEM_OBJECT_IMAGE1D;
    MAKE("image_1d", clCreateImage(context, 4, format, &shape, NULL, &status));
    MAKE("il", clCreateProgramWithIL(context, "spirv", 5, &status));
}

COMMAND(new_calls, 1)
{
    cl_platform_id platform = client_platform(args[0]);
    cl_context context = client_context(platform);
    cl_device_id device = client_device(platform);
    cl_command_queue queue = (cl_command_queue)context;
    cl_kernel kernel = (cl_kernel)context;
    cl_event list[] = {(cl_event)context}, event;
    size_t size = 1;

    puts("");
    try_new_creators(context, device);
    TRY("retain_root", clRetainDevice(device));
    TRY("release_other", clReleaseDevice((cl_device_id)context));
    TRY("marker", clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    TRY("marker_after", clEnqueueMarkerWithWaitList(queue, 1, list, &event));
    TRY("barrier", clEnqueueBarrierWithWaitList(queue, 0, NULL, &event));
    TRY("barrier_after", clEnqueueBarrierWithWaitList(queue, 1, list, NULL));
    TRY("bad_list", clEnqueueBarrierWithWaitList(queue, 1, NULL, NULL));
    TRY("sub_groups", clGetKernelSubGroupInfo(kernel, NULL, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                              0, NULL, 0, NULL, NULL));
    TRY("newer_query", clGetKernelSubGroupInfo(kernel, NULL, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL,
                                               0, NULL, NULL));
    TRY("suggested", clGetKernelSuggestedLocalWorkSize(queue, kernel, 1, NULL, &size, &size));
}

COMMAND(old_calls, 1)
{
    cl_platform_id platform = client_platform(args[0]);
    cl_context context = client_context(platform);
    cl_device_id device = client_device(platform);
    cl_command_queue queue = (cl_command_queue)context;
    const cl_image_format *format = &(cl_image_format){CL_RGBA, CL_FLOAT};
    cl_event list[] = {(cl_event)context}, event;
    cl_int status;

    puts("");
    MAKE("queue", clCreateCommandQueue(context, device, 2, &status));
    MAKE("sampler", clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, &status));
    MAKE("image_2d", clCreateImage2D(context, 4, format, 4, 5, 7, NULL, &status));
    MAKE("image_3d", clCreateImage3D(context, 4, format, 4, 5, 6, 7, 8, NULL, &status));
    MAKE("texture", clCreateFromGLTexture2D(context, 4, 0x0DE1, 0, 9, &status));
    MAKE("wrong_texture", clCreateFromGLTexture3D(context, 4, 0x0DE1, 0, 9, &status));
    TRY("marker", clEnqueueMarker(queue, &event));
    TRY("no_event", clEnqueueMarker(queue, NULL));
    TRY("barrier", clEnqueueBarrier(queue));
    TRY("wait", clEnqueueWaitForEvents(queue, 1, list));
    TRY("task", clEnqueueTask(queue, (cl_kernel)context, 0, NULL, NULL));
}
