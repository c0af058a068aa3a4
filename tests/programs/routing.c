/* Commands for the calls that do not simply route on their first argument. */
#include "client.h"
#include "echo.h"

#include <string.h>

typedef const char *(CL_API_CALL *name_fn)(void);

static void show(const char *key, cl_int status)
{
    printf("%s=%d\n", key, (int)status);
}

/* A mock's objects all answer as their platform does. */
static void show_context(const char *key, cl_context context, const cl_int *status)
{
    if (context)
        printf("%s=%s\n", key, client_platform_name((cl_platform_id)context));
    else
        show(key, *status);
}

COMMAND(platform_arguments, 0)
{
    cl_platform_id platforms[2] = {NULL, NULL};
    cl_uint count = 0;

    show("nothing_asked", clGetPlatformIDs(0, NULL, NULL));
    show("no_room", clGetPlatformIDs(0, platforms, &count));
    show("one", clGetPlatformIDs(1, platforms, &count));
    printf("count=%u\nsecond_written=%d\n", (unsigned)count, platforms[1] != NULL);
    show("unload", clUnloadCompiler());
}

COMMAND(null_platform, 0)
{
    const cl_context_properties no_platform[] = {CL_CONTEXT_INTEROP_USER_SYNC, 0, 0};
    cl_uint count;
    cl_int status;

    printf("info=%s\n", client_platform_name(NULL));
    show("devices", clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    show("unload", clUnloadPlatformCompiler(NULL));
    show_context("context", clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status),
                 &status);
    show_context("other_properties",
                 clCreateContextFromType(no_platform, CL_DEVICE_TYPE_ALL, NULL, NULL, &status),
                 &status);
}

COMMAND(contexts, 2)
{
    cl_platform_id one = client_platform(args[0]), other = client_platform(args[1]);
    cl_device_id devices[] = {client_device(one), client_device(other)}, none = NULL;
    static const char text[64] = "this is not a platform";
    const cl_context_properties garbage[] = {CL_CONTEXT_PLATFORM, 0x2A, 0};
    const cl_context_properties readable[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)text, 0};
    const cl_context_properties device[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)devices[0],
                                            0};
    const cl_context_properties two[] = {CL_CONTEXT_INTEROP_USER_SYNC,
                                         CL_CONTEXT_PLATFORM,
                                         CL_CONTEXT_PLATFORM,
                                         (cl_context_properties)other,
                                         CL_CONTEXT_PLATFORM,
                                         (cl_context_properties)one,
                                         0};
    cl_int status;

    show_context("first_device", clCreateContext(two, 2, devices, NULL, NULL, &status), &status);
    show_context("garbage", clCreateContext(garbage, 1, devices, NULL, NULL, &status), &status);
    show_context("readable", clCreateContext(readable, 1, devices, NULL, NULL, &status), &status);
    show_context("device", clCreateContext(device, 1, devices, NULL, NULL, &status), &status);
    show_context("no_list", clCreateContext(NULL, 1, NULL, NULL, NULL, &status), &status);
    show_context("no_count", clCreateContext(NULL, 0, devices, NULL, NULL, &status), &status);
    show_context("null_device", clCreateContext(NULL, 1, &none, NULL, NULL, &status), &status);
    show_context("first_property",
                 clCreateContextFromType(two, CL_DEVICE_TYPE_ALL, NULL, NULL, &status), &status);
    show_context("garbage_type",
                 clCreateContextFromType(garbage, CL_DEVICE_TYPE_ALL, NULL, NULL, &status),
                 &status);
    show("no_events", clWaitForEvents(0, (cl_event *)devices));
    show("no_event_list", clWaitForEvents(1, NULL));
    printf("without_errcode=%d\n", clCreateBuffer(NULL, 0, 1, NULL, NULL) == NULL);
}

static void show_address(const char *name, void *function)
{
    if (function && strncmp(name, "clName", strlen("clName")) == 0)
        printf("%s=%s\n", name, ((name_fn)function)());
    else
        printf("%s=%s\n", name, function ? "found" : "NULL");
}

COMMAND(address, 1)
{
    bool null = strcmp(args[0], "NULL") == 0;

    show_address(args[0], clGetExtensionFunctionAddress(null ? NULL : args[0]));
}

COMMAND(address_for, 2)
{
    cl_platform_id platform = strcmp(args[0], "NULL") == 0 ? NULL : client_platform(args[0]);

    show_address(args[1], clGetExtensionFunctionAddressForPlatform(platform, args[1]));
}

COMMAND(loader_info, 0)
{
    api_info_fn info =
        (api_info_fn)clGetExtensionFunctionAddressForPlatform(NULL, "clGetICDLoaderInfoOCLICD");
    char text[64];
    size_t size;

    for (cl_uint name = 0; name <= API_LOADER_VENDOR + 1; name++) {
        cl_int status = info(name, sizeof text, text, &size);

        if (status == CL_SUCCESS && size == strlen(text) + 1)
            printf("%u=%s\n", (unsigned)name, text);
        else
            printf("%u=%d\n", (unsigned)name, (int)status);
    }
    show("too_small", info(API_LOADER_NAME, 2, text, NULL));
}

COMMAND(finish, 1)
{
    show("finish", clFinish((cl_command_queue)client_platform(args[0])));
}

COMMAND(flush, 1)
{
    show("flush", clFlush((cl_command_queue)client_platform(args[0])));
}

COMMAND(use_context, 1)
{
    cl_context context = client_context(client_platform(args[0]));

    show("retain", clRetainContext(context));
    show("finish", clFinish((cl_command_queue)context));
}

static cl_int CL_API_CALL patched_finish(cl_command_queue queue)
{
    (void)queue;
    return 77;
}

/* As a profiler does, or a driver that fills its table in late. */
COMMAND(patch, 1)
{
    const struct api_object *object = (const struct api_object *)client_platform(args[0]);

    ((struct api_table *)object->dispatch)->slot[API_clFinish] = (api_fn)patched_finish;
}

/* Fills a buffer through a queue made in the way that args[1] names, and reads it back. */
COMMAND(fill, 2)
{
    cl_platform_id platform = client_platform(args[0]);
    cl_context context = client_context(platform);
    cl_device_id device = client_device(platform);
    cl_int status, pattern = 41, values[64] = {0}, sum = 0;
    cl_command_queue queue =
        strcmp(args[1], "properties") == 0
            ? clCreateCommandQueueWithProperties(context, device, NULL, &status)
            : clCreateCommandQueue(context, device, 0, &status);

    show("queue", status);

    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, &status);
    show("fill", clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, sizeof values, 0,
                                     NULL, NULL));
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    for (int i = 0; i < 64; i++)
        sum += values[i];
    show("sum", sum);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
