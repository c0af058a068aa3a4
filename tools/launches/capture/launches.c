#include "launches.h"

#include "below.h"
#include "folder.h"
#include "heap.h"
#include "launches/format/choice.h"
#include "os_lock.h"
#include "os_process.h"
#include "programs.h"
#include "readback.h"
#include "waiting.h"

struct launch {
    cl_command_queue queue;
    cl_kernel handle;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *wait_list;
    bool is_task, is_finished;

    const struct kernel *kernel;
    struct program *program;
    cl_device_id device;
    struct scene scene;
    uint64_t number, index; /* among those of the wanted kernels, and in the folder */
};

static const char *chosen;
static uint64_t last_number;

/* One lock for a whole capture, and one for the folder alone, which a callback may take. */
static struct os_lock capturing, writing;

static cl_int enqueue(const struct launch *launch, cl_event *event)
{
    if (launch->is_task)
        return BELOW(clEnqueueTask)(launch->queue, launch->handle, launch->wait_count,
                                    launch->wait_list, event);
    return BELOW(clEnqueueNDRangeKernel)(launch->queue, launch->handle, launch->dimensions,
                                         launch->offset, launch->global, launch->local,
                                         launch->wait_count, launch->wait_list, event);
}

static void describe_device(cl_device_id device, struct json_out *out)
{
    char platform_name[256] = "", name[256] = "", version[256] = "";
    cl_platform_id platform = NULL;

    BELOW(clGetDeviceInfo)(device, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL);
    BELOW(clGetPlatformInfo)
    (platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    BELOW(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    BELOW(clGetDeviceInfo)(device, CL_DRIVER_VERSION, sizeof version - 1, version, NULL);
    json_out_text(out, "platform", platform_name);
    json_out_text(out, "device", name);
    json_out_text(out, "driver_version", version);
}

static void describe(const struct launch *launch, struct json_out *out)
{
    const struct recipe *recipe = &launch->program->recipe;

    describe_device(launch->device, out);
    json_out_sizes(out, "global", launch->global, launch->dimensions);
    if (launch->local)
        json_out_sizes(out, "local", launch->local, launch->dimensions);
    if (launch->offset)
        json_out_sizes(out, "offset", launch->offset, launch->dimensions);
    json_out_object(out, "program");
    if (recipe->link_options)
        json_out_text(out, "link_options", recipe->link_options);
    json_out_list(out, "units");
    json_out_raw(out, NULL, recipe->units.data);
    json_out_list_end(out);
    json_out_object_end(out);
    scene_describe(&launch->scene, out);
    json_out_flag(out, "finished", launch->is_finished);
}

/* With a reason, the launch is only listed. */
static void write_launch(struct launch *launch, const char *reason)
{
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_text(&out, "kernel", launch->kernel ? launch->kernel->name : "");
    json_out_number(&out, "number", launch->number);
    json_out_number(&out, "pid", os_process_id());
    if (reason)
        json_out_text(&out, "not_captured", reason);
    else
        describe(launch, &out);
    if (reason && reason == folder_stop_reason())
        json_out_flag(&out, "is_last", true);
    json_out_object_end(&out);
    os_lock_take(&writing);
    folder_put_launch(&launch->index,
                      out.has_failed ? "{\"kernel\": \"\", \"not_captured\": \"memory ran short\"}"
                                     : out.data);
    os_lock_drop(&writing);
    free(out.data);
}

static bool has_globals(const struct launch *launch)
{
    cl_program program = NULL;
    size_t size = 0;

    if (!launch->program->may_have_globals)
        return false;
    BELOW(clGetKernelInfo)(launch->handle, CL_KERNEL_PROGRAM, sizeof(void *), &program, NULL);
    BELOW(clGetProgramBuildInfo)
    (program, launch->device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof size, &size,
     NULL);
    return size > 0;
}

static const char *objection(struct launch *launch)
{
    const struct program *program = launch->program;

    if (!launch->kernel || !program)
        return "its kernel is built in, or was made through an extension";
    if (launch->kernel->refusal)
        return launch->kernel->refusal;
    if (program->refusal || program->recipe.refusal)
        return program->refusal ? program->refusal : program->recipe.refusal;
    if (!program->recipe.files)
        return "its program was not seen to be built";
    if (kernels_may_be_stale())
        return "the program can set arguments through an extension";
    if (launch->dimensions < 1 || launch->dimensions > 3 || !launch->global ||
        BELOW(clGetCommandQueueInfo)(launch->queue, CL_QUEUE_DEVICE, sizeof(void *),
                                     &launch->device, NULL) != CL_SUCCESS)
        return "its queue or its work sizes are not valid";
    return has_globals(launch) ? "its program has global variables" : NULL;
}

static const char *store_program(struct program *program)
{
    for (const struct recipe_file *file = program->recipe.files; file && !program->is_stored;
         file = file->next) {
        if (!folder_put(file->kind, &file->name, (struct os_bytes){file->data, file->size}))
            return folder_stop_reason();
    }
    program->is_stored = true;
    return NULL;
}

static const char *take_inputs(struct launch *launch)
{
    const char *reason = folder_has_room() ? objection(launch) : folder_stop_reason();

    launch->scene = (struct scene){.queue = launch->queue, .kernel = launch->kernel};
    if (!reason)
        reason = scene_gather(&launch->scene, launch->handle);
    if (!reason)
        reason = waiting_for_queue(launch->queue, launch->wait_count, launch->wait_list);
    if (!reason && launch->scene.has_many_queues)
        reason = waiting_for_others(launch->queue);
    if (!reason)
        reason = store_program(launch->program);
    return reason ? reason : snapshot_take(&launch->scene, false);
}

/* A launch that fails while it runs keeps its inputs, and has no outputs, as does one that crashes.
 */
static void take_outputs(struct launch *launch, cl_event event)
{
    BELOW(clFlush)(launch->queue);
    if (waiting_for_event(event))
        return;

    const char *reason = snapshot_take(&launch->scene, true);
    if (!reason && scene_was_disturbed(&launch->scene))
        reason = "another thread used its memory meanwhile";
    launch->is_finished = true;
    write_launch(launch, reason);
}

static cl_int capture(struct launch *launch, cl_event *event)
{
    const char *reason = take_inputs(launch);
    cl_event own = NULL;

    write_launch(launch, reason);

    cl_int status = enqueue(launch, event || reason ? event : &own);
    if (!reason && status != CL_SUCCESS)
        write_launch(launch, "the driver refused it");
    else if (!reason)
        take_outputs(launch, event ? *event : own);
    if (own && status == CL_SUCCESS)
        BELOW(clReleaseEvent)(own);
    scene_free(&launch->scene);
    return status;
}

/* Returns whether the launch is chosen. If not, it counts as a use of its memory. */
static bool look_up(struct launch *launch)
{
    known_lock();

    const struct known *object = kernels_find(launch->handle);
    launch->kernel = object ? object->detail : NULL;
    launch->program = object && object->parent ? object->parent->detail : NULL;
    if (!object || launch->kernel->is_wanted)
        launch->number = ++last_number;

    bool is_chosen = launch->number && choice_has_number(chosen, launch->number);
    if (object && !is_chosen)
        kernels_note_use(launch->kernel, launch->queue);
    known_unlock();
    return is_chosen;
}

static void note_use(const struct launch *launch)
{
    known_lock();
    if (launch->kernel)
        kernels_note_use(launch->kernel, launch->queue);
    known_unlock();
}

static cl_int serve(struct launch *launch, cl_event *event)
{
    if (folder_stop_reason() || !look_up(launch))
        return enqueue(launch, event);
    if (waiting_is_barred()) {
        note_use(launch);
        write_launch(launch, "it was launched from an event's callback");
        return enqueue(launch, event);
    }
    os_lock_take(&capturing);

    cl_int status = folder_stop_reason() ? enqueue(launch, event) : capture(launch, event);
    note_use(launch);
    os_lock_drop(&capturing);
    return status;
}

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel,
                                        cl_uint dimensions, const size_t *offset,
                                        const size_t *global, const size_t *local,
                                        cl_uint wait_count, const cl_event *wait_list,
                                        cl_event *event)
{
    struct launch launch = {
        .queue = queue,
        .handle = kernel,
        .dimensions = dimensions,
        .offset = offset,
        .global = global,
        .local = local,
        .wait_count = wait_count,
        .wait_list = wait_list,
    };

    return serve(&launch, event);
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                       const cl_event *wait_list, cl_event *event)
{
    static const size_t one = 1;
    struct launch launch = {
        .queue = queue,
        .handle = kernel,
        .dimensions = 1,
        .global = &one,
        .local = &one,
        .wait_count = wait_count,
        .wait_list = wait_list,
        .is_task = true,
    };

    return serve(&launch, event);
}

void launches_add_hooks(const char *ranges)
{
    chosen = ranges;
    HOOK(clEnqueueNDRangeKernel, enqueue_range);
    HOOK(clEnqueueTask, enqueue_task);
}
