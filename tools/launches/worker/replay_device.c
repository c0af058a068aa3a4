#include "replay_device.h"

#include "common/binaries/own_files.h"
#include "os_library.h"

enum {
    MOST_PLATFORMS = 64,
    MOST_DEVICES = 256,
};

struct replay_device replay_device;

static struct described {
    cl_device_id id;
    cl_platform_id platform_id;
    char platform[256], name[256], version[256];
} devices[MOST_DEVICES];
static cl_uint device_count;

const char *replay_device_failure(const char *function, cl_int status)
{
    static const struct {
        cl_int code;
        const char *name;
    } errors[] = {
#include "api_errors.def"
    };
    static char words[160];
    struct text text = TEXT_IN(words);
    size_t index = 0;

    if (status == CL_SUCCESS)
        return NULL;
    while (index < COUNT_OF(errors) && errors[index].code != status)
        index++;
    text_add_format(&text, "%s returned %d", function, (int)status);
    if (index < COUNT_OF(errors))
        text_add_format(&text, " (%s)", errors[index].name);
    return text_string(&text);
}

static void list_devices(cl_platform_id platform)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;

    if (CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && device_count < MOST_DEVICES; i++) {
        struct described *device = &devices[device_count++];

        device->id = ids[i];
        device->platform_id = platform;
        CL(clGetPlatformInfo)
        (platform, CL_PLATFORM_NAME, sizeof device->platform - 1, device->platform, NULL);
        CL(clGetDeviceInfo)(ids[i], CL_DEVICE_NAME, sizeof device->name - 1, device->name, NULL);
        CL(clGetDeviceInfo)
        (ids[i], CL_DRIVER_VERSION, sizeof device->version - 1, device->version, NULL);
    }
}

const char *replay_device_open(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    enum os_load_fault fault;
    struct cause cause;
    struct os_library *loader = NULL;
    cl_uint count = 0;

    if (own_loader())
        loader = os_library_open(own_loader(), &fault, &cause);
    if (!loader)
        return "the loader that belongs with this command is missing. Reinstall clshim";
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++)
        replay_device.table.slot[slot] =
            (api_fn)os_library_symbol(loader, api_functions[slot].name);
    CL(clGetPlatformIDs)(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        list_devices(platforms[i]);
    if (!device_count)
        return "there is no device to replay on. clshim list shows the drivers and devices";
    return NULL;
}

static bool is_same(const struct described *device, const struct launch *launch)
{
    return strcmp(device->platform, launch->platform) == 0 &&
           strcmp(device->name, launch->device) == 0 &&
           strcmp(device->version, launch->driver_version) == 0;
}

/* Of devices that are alike, it is the launch's own twin, or else the last before that. */
static const struct described *device_for(const struct launch *launch)
{
    const struct described *found = devices;
    uint64_t twins = 0;

    for (cl_uint i = 0; i < device_count && twins <= launch->device_twin; i++) {
        if (is_same(&devices[i], launch)) {
            found = &devices[i];
            twins++;
        }
    }
    return found;
}

bool replay_device_is_own(const struct launch *launch)
{
    return is_same(device_for(launch), launch);
}

static cl_command_queue_properties profiling_of(cl_device_id device)
{
    cl_command_queue_properties all = 0;

    CL(clGetDeviceInfo)(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof all, &all, NULL);
    return all & CL_QUEUE_PROFILING_ENABLE;
}

/* Each device keeps its context, and with it the programs that have been built. */
const char *replay_device_choose(const struct launch *launch)
{
    static cl_context contexts[MOST_DEVICES];
    static cl_command_queue queues[MOST_DEVICES];
    const struct described *device = device_for(launch);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform_id, 0};
    size_t index = (size_t)(device - devices);
    cl_int status = CL_SUCCESS;

    replay_device.id = device->id;
    replay_device.platform = device->platform;
    replay_device.name = device->name;
    if (!contexts[index])
        contexts[index] = CL(clCreateContext)(properties, 1, &device->id, NULL, NULL, &status);
    if (!contexts[index] && status == CL_SUCCESS)
        status = CL_INVALID_CONTEXT;
    if (!contexts[index])
        return replay_device_failure("clCreateContext", status);
    if (!queues[index])
        queues[index] = CL(clCreateCommandQueue)(contexts[index], device->id,
                                                 profiling_of(device->id), &status);
    replay_device.context = contexts[index];
    replay_device.queue = queues[index];
    return replay_device_failure("clCreateCommandQueue", status);
}
