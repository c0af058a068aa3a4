#include "launch_file.h"

#include "below.h"
#include "extensions.h"
#include "folder.h"
#include "heap.h"
#include "os_image.h"
#include "os_memory.h"
#include "os_path.h"
#include "os_process.h"

enum {
    MOST_DEVICES = 256
};

static void ask_name(cl_device_id device, cl_device_info query, char name[LAUNCH_LONGEST_NAME])
{
    BELOW(clGetDeviceInfo)(device, query, LAUNCH_LONGEST_NAME - 1, name, NULL);
}

static unsigned count_twins_before(const struct launch_device *device, cl_platform_id platform)
{
    cl_device_id all[MOST_DEVICES] = {0};
    unsigned count = 0;

    BELOW(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, NULL);
    for (size_t i = 0; i < MOST_DEVICES && all[i]; i++) {
        char name[LAUNCH_LONGEST_NAME] = "";

        if (all[i] == device->id)
            return count;
        ask_name(all[i], CL_DEVICE_NAME, name);
        if (strcmp(name, device->name) == 0)
            count++;
    }
    return 0;
}

/* A handle starts with the address of its driver's table, unless the driver is no ICD. */
static void name_driver(struct launch_device *device)
{
    const struct api_object *object = (const void *)device->id;
    struct text name = TEXT_IN(device->driver);
    struct os_image image;

    if (os_readable(object, sizeof(void *)) < sizeof(void *))
        return;

    /* NVIDIA's table is on the heap, so there its clGetPlatformInfo tells. */
    const void *const *table = (const void *)object->dispatch;
    bool is_found = os_image_at(table, &image);
    if (!is_found && os_readable(table, 2 * sizeof *table) >= 2 * sizeof *table)
        is_found = os_image_at(table[1], &image);
    if (!is_found)
        return;

    char *path = os_image_path(&image);
    if (path)
        text_add(&name, os_path_name(path));
    free(path);
}

static void gather_device(struct launch_device *device)
{
    cl_platform_id platform = NULL;

    BELOW(clGetDeviceInfo)(device->id, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL);
    BELOW(clGetPlatformInfo)
    (platform, CL_PLATFORM_NAME, sizeof device->platform - 1, device->platform, NULL);
    ask_name(device->id, CL_DEVICE_NAME, device->name);
    ask_name(device->id, CL_DRIVER_VERSION, device->version);
    device->twin = count_twins_before(device, platform);
    name_driver(device);
}

static void gather_sizes(struct launch_file *file, const struct launch_call *call)
{
    size_t size = call->dimensions * sizeof(size_t);

    file->dimensions = call->dimensions;
    file->has_local = call->local != NULL;
    file->has_offset = call->offset != NULL;
    memcpy(file->global, call->global, size);
    if (call->local)
        memcpy(file->local, call->local, size);
    if (call->offset)
        memcpy(file->offset, call->offset, size);
}

/* A sub-device runs what was built for the device that it is a part of. */
static struct recipe *recipe_on(const struct kernel *kernel, cl_device_id device)
{
    struct recipe *recipe = NULL;

    while (device && !recipe) {
        cl_device_id parent = NULL;

        known_lock();
        recipe = recipe_retain(builds_recipe(kernel->builds, device));
        known_unlock();
        if (!recipe)
            BELOW(clGetDeviceInfo)(device, CL_DEVICE_PARENT_DEVICE, sizeof(void *), &parent, NULL);
        device = parent;
    }
    return recipe;
}

static const char *gather_program(struct launch_file *file, const struct launch_call *call)
{
    cl_program program = NULL;

    file->recipe = recipe_on(call->kernel, file->device.id);
    if (!file->recipe)
        return "its program was not seen to be built";
    BELOW(clGetKernelInfo)(call->handle, CL_KERNEL_PROGRAM, sizeof(void *), &program, NULL);
    BELOW(clGetProgramBuildInfo)
    (program, file->device.id, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof(size_t),
     &file->global_variable_size, NULL);
    return file->recipe->refusal;
}

static const char *objection_to(const struct kernel *kernel)
{
    if (!kernel)
        return "its kernel is built in, or was made through an extension";
    if (kernel->reaches_further)
        return "it may reach memory that is not among its arguments";
    if (extensions_may_set_arguments())
        return "the program can set arguments through an extension";
    return kernel->refusal;
}

const char *launch_file_gather(struct launch_file *file, const struct launch_call *call)
{
    const char *reason = folder_may_hold(0);

    file->number = call->number;
    if (call->kernel)
        file->kernel = text_copy(call->kernel->name);
    if (!reason)
        reason = objection_to(call->kernel);
    if (reason)
        return reason;
    if (!launch_call_has_sizes(call) ||
        BELOW(clGetCommandQueueInfo)(call->queue, CL_QUEUE_DEVICE, sizeof(void *), &file->device.id,
                                     NULL) != CL_SUCCESS)
        return "its queue or its work sizes are not valid";
    gather_sizes(file, call);
    reason = gather_program(file, call);
    if (!reason)
        reason = launch_memory_gather(&file->memory, call->kernel, call->handle);
    if (!reason)
        reason = folder_may_hold(file->memory.size);
    if (reason)
        return reason;
    gather_device(&file->device);
    return recipe_store(file->recipe);
}

static void describe_device(const struct launch_device *device, struct json_out *out)
{
    json_out_text(out, "platform", device->platform);
    json_out_text(out, "device", device->name);
    json_out_text(out, "driver_version", device->version);
    if (*device->driver)
        json_out_text(out, "driver", device->driver);
    json_out_number(out, "device_twin", device->twin);
}

static void describe(const struct launch_file *file, struct json_out *out)
{
    describe_device(&file->device, out);
    json_out_sizes(out, "global", file->global, file->dimensions);
    if (file->has_local)
        json_out_sizes(out, "local", file->local, file->dimensions);
    if (file->has_offset)
        json_out_sizes(out, "offset", file->offset, file->dimensions);
    json_out_object(out, "program");
    if (file->global_variable_size)
        json_out_number(out, "global_variable_size", file->global_variable_size);
    recipe_describe(file->recipe, out);
    json_out_object_end(out);
    launch_memory_describe(&file->memory, out);
    json_out_flag(out, "finished", file->stage == LAUNCH_FINISHED);
    if (file->stage == LAUNCH_FAILED) {
        json_out_flag(out, "failed", true);
        json_out_real(out, "error", file->error);
    }
}

/* With a reason, the launch is only listed. Returns NULL, or why there is no room for it. */
static const char *put(struct launch_file *file, const char *reason)
{
    struct json_out out = {0};

    json_out_object(&out, NULL);
    if (file->kernel)
        json_out_text(&out, "kernel", file->kernel);
    else
        json_out_text(&out, "kernel", "");
    json_out_number(&out, "number", file->number);
    json_out_number(&out, "pid", os_process_id());
    if (reason)
        json_out_text(&out, "not_captured", reason);
    else
        describe(file, &out);
    if (folder_is_lack_of_room(reason))
        json_out_flag(&out, "is_last", true);
    json_out_object_end(&out);

    const char *json = out.data;
    if (out.has_failed)
        json = "{\"kernel\": \"\", \"not_captured\": \"memory ran short\"}";

    const char *lack = folder_put_launch(&file->index, json);
    free(out.data);
    return lack;
}

/* Of the launches that there is no room for, only the first gets a file of its own. */
void launch_file_refuse(struct launch_file *file, const char *reason)
{
    if (file->stage == LAUNCH_REFUSED)
        return;
    file->stage = LAUNCH_REFUSED;
    if (!folder_is_lack_of_room(reason))
        reason = put(file, reason);
    if (reason && (folder_leave_out(file->memory.size) || file->index))
        put(file, reason);
}

void launch_file_write(struct launch_file *file, enum launch_stage stage)
{
    const char *reason = NULL;

    if (file->stage == LAUNCH_REFUSED)
        return;
    file->stage = stage;
    if (stage == LAUNCH_WAITING)
        reason = "it was still waiting for its turn when its process ended";

    const char *lack = put(file, reason);
    if (lack)
        launch_file_refuse(file, lack);
}

void launch_file_free(struct launch_file *file)
{
    launch_memory_free(&file->memory);
    recipe_release(file->recipe);
    free(file->kernel);
}
