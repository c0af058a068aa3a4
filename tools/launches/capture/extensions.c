#include "extensions.h"

#include "below.h"
#include "counts.h"
#include "heap.h"
#include "map.h"
#include "uses.h"

#include <stdatomic.h>

enum {
    MOST_DRIVERS = 4 /* that offer command buffers in one process */
};

/* cl_khr_command_buffer is provisional, and some headers hide it. */
#define CREATE_PARAMETERS                                                                          \
    cl_uint count, const cl_command_queue *queues, const void *properties, cl_int *errcode_ret
#define RECORD_PARAMETERS                                                                          \
    void *buffer, cl_command_queue queue, const void *properties, cl_kernel kernel,                \
        cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,       \
        cl_uint count, const cl_uint *points, cl_uint *point, void *handle
#define ENQUEUE_PARAMETERS                                                                         \
    cl_uint queue_count, cl_command_queue *queues, void *buffer, cl_uint count,                    \
        const cl_event *wait_list, cl_event *event

typedef void *(CL_API_CALL *create_fn)(CREATE_PARAMETERS);
typedef cl_int(CL_API_CALL *record_fn)(RECORD_PARAMETERS);
typedef cl_int(CL_API_CALL *enqueue_fn)(ENQUEUE_PARAMETERS);

static _Atomic(api_fn) creators[MOST_DRIVERS], recorders[MOST_DRIVERS], enqueuers[MOST_DRIVERS];
static atomic_bool may_set_arguments;

/* How many launches each command buffer holds, under the lock of known.h. */
static struct map launch_counts;

static void *note_creation(void *buffer)
{
    known_lock();

    uint64_t *count = map_get(&launch_counts, buffer);
    if (!count)
        count = heap_get(sizeof *count);
    if (count)
        *count = 0;
    if (count && !map_put(&launch_counts, buffer, count))
        free(count);
    known_unlock();
    return buffer;
}

static cl_int note_recording(void *buffer, cl_int status)
{
    known_lock();

    uint64_t *count = map_get(&launch_counts, buffer);
    if (count && status == CL_SUCCESS)
        ++*count;
    known_unlock();
    return status;
}

static cl_int note_enqueueing(void *buffer, cl_int status)
{
    known_lock();

    const uint64_t *count = map_get(&launch_counts, buffer);
    if (count && status == CL_SUCCESS)
        counts_add(STORE_IN_COMMAND_BUFFERS, *count);
    known_unlock();
    uses_forget_unset();
    return status;
}

/* A call does not say whose function it is, so each driver has hooks of its own. */
#define HOOKS_OF(driver)                                                                           \
    static void *CL_API_CALL create_##driver(CREATE_PARAMETERS)                                    \
    {                                                                                              \
        create_fn create = (create_fn)creators[driver];                                            \
        return note_creation(create(count, queues, properties, errcode_ret));                      \
    }                                                                                              \
    static cl_int CL_API_CALL record_##driver(RECORD_PARAMETERS)                                   \
    {                                                                                              \
        record_fn record = (record_fn)recorders[driver];                                           \
        return note_recording(buffer,                                                              \
                              record(buffer, queue, properties, kernel, dimensions, offset,        \
                                     global, local, count, points, point, handle));                \
    }                                                                                              \
    static cl_int CL_API_CALL enqueue_##driver(ENQUEUE_PARAMETERS)                                 \
    {                                                                                              \
        enqueue_fn enqueue = (enqueue_fn)enqueuers[driver];                                        \
        return note_enqueueing(buffer,                                                             \
                               enqueue(queue_count, queues, buffer, count, wait_list, event));     \
    }

HOOKS_OF(0)
HOOKS_OF(1)
HOOKS_OF(2)
HOOKS_OF(3)

static const struct wrapped {
    const char *name;
    _Atomic(api_fn) *targets;
    api_fn hooks[MOST_DRIVERS];
} wrapped[] = {
    {"clCreateCommandBufferKHR",
     creators,
     {(api_fn)create_0, (api_fn)create_1, (api_fn)create_2, (api_fn)create_3}},
    {"clCommandNDRangeKernelKHR",
     recorders,
     {(api_fn)record_0, (api_fn)record_1, (api_fn)record_2, (api_fn)record_3}},
    {"clEnqueueCommandBufferKHR",
     enqueuers,
     {(api_fn)enqueue_0, (api_fn)enqueue_1, (api_fn)enqueue_2, (api_fn)enqueue_3}},
};

static void *hook_for(const struct wrapped *entry, void *function)
{
    for (size_t i = 0; i < MOST_DRIVERS; i++) {
        api_fn target = NULL;

        if (atomic_compare_exchange_strong(&entry->targets[i], &target, (api_fn)function) ||
            target == (api_fn)function)
            return (void *)entry->hooks[i];
    }
    uses_stop_watching();
    return function;
}

/* Those that hand objects over or signal touch no memory that we watch. */
static bool may_write_unseen(const char *name)
{
    return text_starts_with(name, "clEnqueue") && !text_starts_with(name, "clEnqueueAcquire") &&
           !text_starts_with(name, "clEnqueueRelease") && !strstr(name, "Semaphore");
}

static void *note_address(const char *name, void *function)
{
    if (!name || !function)
        return function;
    for (size_t i = 0; i < COUNT_OF(wrapped); i++) {
        if (strcmp(name, wrapped[i].name) == 0)
            return hook_for(&wrapped[i], function);
    }
    if (text_starts_with(name, "clSetKernelArg"))
        may_set_arguments = true;
    if (may_write_unseen(name))
        uses_stop_watching();
    return function;
}

static void *CL_API_CALL get_address(const char *name)
{
    return note_address(name, BELOW(clGetExtensionFunctionAddress)(name));
}

static void *CL_API_CALL get_platform_address(cl_platform_id platform, const char *name)
{
    return note_address(name, BELOW(clGetExtensionFunctionAddressForPlatform)(platform, name));
}

bool extensions_may_set_arguments(void)
{
    return may_set_arguments;
}

void extensions_add_hooks(void)
{
    HOOK(clGetExtensionFunctionAddress, get_address);
    HOOK(clGetExtensionFunctionAddressForPlatform, get_platform_address);
}
