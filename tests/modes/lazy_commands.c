/* The lazy driver's commands, and the thread that runs them. */
#include "compiler.h"
#include "lazy.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define WAITS cl_uint count, const cl_event *list, cl_event *event
#define INFO size_t room, void *value, size_t *size_ret

static struct lazy_object *unfinished; /* oldest first; each has a reference */
static bool is_busy;
static cl_ulong device_clock = 1000000;

static bool must_follow(const struct lazy_object *command, const struct lazy_object *earlier)
{
    if (earlier->queue != command->queue)
        return false;
    if (!(command->queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return true;
    return earlier->work.is_barrier || command->work.follows_all;
}

static bool can_run(const struct lazy_object *command)
{
    if (!command->is_flushed)
        return false;
    if (command->work.action == LAZY_AWAIT && !command->work.memory[0]->signals)
        return false;
    for (size_t i = 0; i < command->wait_count; i++) {
        if (command->waits[i]->status > CL_COMPLETE)
            return false;
    }
    for (const struct lazy_object *other = unfinished; other != command; other = other->next) {
        if (must_follow(command, other))
            return false;
    }
    return true;
}

/* The newest, to be as far from the program's order as is allowed. */
static struct lazy_object *next_to_run(void)
{
    struct lazy_object *chosen = NULL;

    for (struct lazy_object *command = unfinished; command; command = command->next) {
        if (can_run(command))
            chosen = command;
    }
    return chosen;
}

static cl_int perform(struct lazy_object *command)
{
    struct lazy_work *work = &command->work;
    const struct lazy_work *notify = &command->context->work;

    switch (work->action) {
    case LAZY_ADD:
        *(cl_int *)work->memory[0]->bytes += (cl_int)work->size;
        break;
    case LAZY_POLL:
        while (!((atomic_int *)work->memory[0]->bytes)[1])
            usleep(1000);
        break;
    case LAZY_FAULT:
        if (notify->function)
            ((api_context_notify_fn)notify->function)("a fault", NULL, 0, notify->to);
        return -9999;
    case LAZY_COPY:
        memcpy(work->to, work->from, work->size);
        break;
    case LAZY_NATIVE:
        ((api_native_kernel_fn)work->function)(work->to);
        break;
    case LAZY_SVM_FREE:
        ((api_svm_free_fn)work->function)((cl_command_queue)command->queue, 1, &work->to,
                                          (void *)work->from);
        break;
    case LAZY_SIGNAL:
        work->memory[0]->signals++;
        break;
    case LAZY_AWAIT:
        work->memory[0]->signals--;
        break;
    default:
        break;
    }
    return CL_COMPLETE;
}

static void call_back(struct lazy_object *event)
{
    lazy_lock();
    for (struct lazy_callback *callback; (callback = event->callbacks); free(callback)) {
        event->callbacks = callback->next;
        event->is_calling_back = true;
        lazy_unlock();
        ((api_event_notify_fn)callback->function)((cl_event)event, event->status, callback->data);
        lazy_lock();
        event->is_calling_back = false;
    }
    lazy_unlock();
}

static void run(struct lazy_object *command)
{
    struct lazy_object **place = &unfinished;
    cl_int status = CL_COMPLETE;

    for (size_t i = 0; i < command->wait_count; i++) {
        if (command->waits[i]->status < 0)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        lazy_drop(command->waits[i]);
    }
    command->wait_count = 0;
    if (status == CL_COMPLETE)
        status = perform(command);
    lazy_lock();
    command->start = device_clock;
    command->end = device_clock + 1000 * (cl_ulong)command->work.size;
    if (!getenv("LAZY_AT_ONCE"))
        device_clock = command->end;
    command->status = status;
    while (*place != command)
        place = &(*place)->next;
    *place = command->next;
    lazy_unlock();
    call_back(command);
    lazy_drop(command);
}

static void *work(void *unused)
{
    for (;;) {
        struct lazy_object *command;

        lazy_lock();
        while (!(command = next_to_run()))
            lazy_await_change();
        is_busy = true;
        lazy_unlock();
        run(command);
        lazy_lock();
        is_busy = false;
        lazy_unlock();
    }
    return unused;
}

static void start_thread(void)
{
    pthread_t thread;

    if (pthread_create(&thread, NULL, work, NULL) != 0)
        abort();
    pthread_detach(thread);
}

static cl_int CL_API_CALL flush(cl_command_queue queue)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_thread);
    lazy_lock();
    for (struct lazy_object *command = unfinished; command; command = command->next) {
        if (command->queue == (struct lazy_object *)queue)
            command->is_flushed = true;
    }
    lazy_unlock();
    return CL_SUCCESS;
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *list)
{
    struct lazy_object *const *events = (struct lazy_object *const *)list;
    cl_int status = CL_SUCCESS;

    for (cl_uint i = 0; i < count; i++)
        flush((cl_command_queue)events[i]->queue);
    lazy_lock();
    for (cl_uint i = 0; i < count; i++) {
        while (events[i]->status > CL_COMPLETE)
            lazy_await_change();
        if (events[i]->status < 0)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    lazy_unlock();
    return status;
}

static cl_int submit(void *queue, struct lazy_work job, cl_bool is_blocking, WAITS)
{
    struct lazy_object **place = &unfinished;
    cl_int status = CL_SUCCESS;

    if (!count != !list || count > LAZY_MOST_HELD)
        return CL_INVALID_EVENT_WAIT_LIST;

    struct lazy_object *command = lazy_new(((struct lazy_object *)queue)->context, NULL);
    command->work = job;
    command->queue = queue;
    command->status = CL_QUEUED;
    if (job.action == LAZY_NATIVE) {
        command->bytes = job.to;
        command->owns_bytes = true;
    }
    lazy_hold(command, queue);
    lazy_hold(command, job.memory[0]);
    lazy_hold(command, job.memory[1]);
    lazy_lock();
    for (; command->wait_count < count; command->wait_count++) {
        command->waits[command->wait_count] = (struct lazy_object *)list[command->wait_count];
        command->waits[command->wait_count]->references++;
    }
    command->references++;
    while (*place)
        place = &(*place)->next;
    *place = command;
    lazy_unlock();
    if (is_blocking)
        status = wait_for_events(1, (cl_event *)&command);
    if (event && status == CL_SUCCESS)
        *event = (cl_event)command;
    else
        lazy_release(command);
    return status;
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    return submit(queue, (struct lazy_work){.follows_all = true}, CL_TRUE, 0, NULL, NULL);
}

static cl_int CL_API_CALL release_queue(cl_command_queue queue)
{
    flush(queue);
    return lazy_release(queue);
}

static cl_int CL_API_CALL marker(cl_command_queue queue, WAITS)
{
    return submit(queue, (struct lazy_work){.follows_all = !count}, false, count, list, event);
}

static cl_int CL_API_CALL barrier(cl_command_queue queue, WAITS)
{
    struct lazy_work job = {.follows_all = !count, .is_barrier = true};

    return submit(queue, job, false, count, list, event);
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 WAITS)
{
    (void)offset, (void)global, (void)local;
    if (!dimensions)
        return CL_INVALID_WORK_DIMENSION;
    return submit(queue, ((struct lazy_object *)kernel)->work, false, count, list, event);
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem handle, cl_bool is_blocking,
                                      size_t offset, size_t size, void *to, WAITS)
{
    struct lazy_object *buffer = (struct lazy_object *)handle;
    struct lazy_work job = {LAZY_COPY, to, buffer->bytes + offset, size, .memory = {buffer}};

    return submit(queue, job, is_blocking, count, list, event);
}

static cl_int CL_API_CALL copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target,
                                      size_t source_offset, size_t offset, size_t size, WAITS)
{
    struct lazy_object *from = (struct lazy_object *)source, *to = (struct lazy_object *)target;
    struct lazy_work job = {LAZY_COPY, to->bytes + offset, from->bytes + source_offset, size,
                            .memory = {from, to}};

    return submit(queue, job, false, count, list, event);
}

static cl_int CL_API_CALL native(cl_command_queue queue, api_native_kernel_fn function, void *block,
                                 size_t size, cl_uint buffer_count, const cl_mem *buffers,
                                 const void **places, WAITS)
{
    struct lazy_work job = {LAZY_NATIVE, .function = (api_fn)function};

    if (!block || !size)
        return CL_INVALID_VALUE;
    job.to = memcpy(malloc(size), block, size);
    for (cl_uint i = 0; i < buffer_count; i++) {
        char **place = (char **)((char *)job.to + ((const char *)places[i] - (char *)block));

        *place = ((struct lazy_object *)buffers[i])->bytes;
    }
    return submit(queue, job, false, count, list, event);
}

static cl_int CL_API_CALL free_svm(cl_command_queue queue, cl_uint one, void **pointers,
                                   api_svm_free_fn function, void *data, WAITS)
{
    struct lazy_work job = {LAZY_SVM_FREE, pointers[one - 1], data, .function = (api_fn)function};

    return submit(queue, job, false, count, list, event);
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *error)
{
    struct lazy_object *event = lazy_new(context, error);

    event->status = CL_SUBMITTED;
    return (cl_event)event;
}

static cl_int CL_API_CALL set_user_event(cl_event handle, cl_int status)
{
    struct lazy_object *event = (struct lazy_object *)handle;

    lazy_lock();
    bool is_unset = event->status == CL_SUBMITTED;
    if (is_unset)
        event->status = status;
    lazy_unlock();
    if (!is_unset)
        return CL_INVALID_OPERATION;
    call_back(event);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL set_callback(cl_event handle, cl_int type, api_event_notify_fn function,
                                       void *data)
{
    struct lazy_object *event = (struct lazy_object *)handle;
    struct lazy_callback *callback = malloc(sizeof *callback);

    (void)type;
    lazy_lock();
    cl_int status = event->status;
    *callback = (struct lazy_callback){(api_fn)function, data, event->callbacks};
    if (status > CL_COMPLETE)
        event->callbacks = callback;
    lazy_unlock();
    if (status > CL_COMPLETE)
        return CL_SUCCESS;
    free(callback);
    function(handle, status, data);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL event_info(cl_event handle, cl_event_info name, INFO)
{
    struct lazy_object *event = (struct lazy_object *)handle;

    lazy_lock();
    while (event->is_calling_back)
        lazy_await_change();

    cl_int status = event->status;
    cl_uint references = event->programs_references;
    lazy_unlock();
    if (name == CL_EVENT_COMMAND_QUEUE)
        return LAZY_ANSWER(void *, event->queue);
    if (name == CL_EVENT_REFERENCE_COUNT)
        return LAZY_ANSWER(cl_uint, references);
    return LAZY_ANSWER(cl_int, status);
}

static cl_int CL_API_CALL event_times(cl_event handle, cl_profiling_info name, INFO)
{
    struct lazy_object *event = (struct lazy_object *)handle;

    if (getenv("LAZY_NO_CLOCK"))
        return LAZY_ANSWER(cl_ulong, name - CL_PROFILING_COMMAND_QUEUED);
    lazy_lock();
    bool has_times = event->status == CL_COMPLETE && event->queue &&
                     event->queue->flags & CL_QUEUE_PROFILING_ENABLE;
    lazy_unlock();
    if (!has_times)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (name == CL_PROFILING_COMMAND_END)
        return LAZY_ANSWER(cl_ulong, event->end);
    return LAZY_ANSWER(cl_ulong, event->start);
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, api_program_notify_fn notify, void *data)
{
    (void)count, (void)devices, (void)options;
    if (notify)
        notify(program, data);
    return CL_SUCCESS;
}

void lazy_serve_commands(void)
{
    LAZY_SERVE(clBuildProgram, build);
    LAZY_SERVE(clFlush, flush);
    LAZY_SERVE(clFinish, finish);
    LAZY_SERVE(clWaitForEvents, wait_for_events);
    LAZY_SERVE(clReleaseCommandQueue, release_queue);
    LAZY_SERVE(clEnqueueMarkerWithWaitList, marker);
    LAZY_SERVE(clEnqueueBarrierWithWaitList, barrier);
    LAZY_SERVE(clEnqueueNDRangeKernel, launch);
    LAZY_SERVE(clEnqueueReadBuffer, read_buffer);
    LAZY_SERVE(clEnqueueCopyBuffer, copy_buffer);
    LAZY_SERVE(clEnqueueNativeKernel, native);
    LAZY_SERVE(clEnqueueSVMFree, free_svm);
    LAZY_SERVE(clCreateUserEvent, create_user_event);
    LAZY_SERVE(clSetUserEventStatus, set_user_event);
    LAZY_SERVE(clSetEventCallback, set_callback);
    LAZY_SERVE(clGetEventInfo, event_info);
    LAZY_SERVE(clGetEventProfilingInfo, event_times);
}

static void *CL_API_CALL create_command_buffer(cl_uint count, struct lazy_object **queues,
                                               const void *properties, cl_int *error)
{
    struct lazy_object *buffer = lazy_new(queues[0]->context, error);

    (void)count, (void)properties;
    buffer->queue = queues[0];
    lazy_hold(buffer, queues[0]);
    return buffer;
}

/* It holds one launch. The later parameters are not needed. */
static cl_int CL_API_CALL record_launch(struct lazy_object *buffer, void *queue, void *properties,
                                        struct lazy_object *kernel)
{
    (void)queue, (void)properties;
    buffer->work = kernel->work;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL finalize(void *buffer)
{
    (void)buffer;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL enqueue_buffer(cl_uint queue_count, void *queues,
                                         struct lazy_object *buffer, WAITS)
{
    (void)queue_count, (void)queues;
    return submit(buffer->queue, buffer->work, false, count, list, event);
}

static void *CL_API_CALL create_semaphore(cl_context context, const void *properties, cl_int *error)
{
    (void)properties;
    return lazy_new(context, error);
}

static cl_int CL_API_CALL signal_semaphore(void *queue, cl_uint one, struct lazy_object **objects,
                                           const void *payloads, WAITS)
{
    struct lazy_work job = {LAZY_SIGNAL, .memory = {objects[one - 1]}};

    (void)payloads;
    return submit(queue, job, false, count, list, event);
}

static cl_int CL_API_CALL await_semaphore(void *queue, cl_uint one, struct lazy_object **objects,
                                          const void *payloads, WAITS)
{
    struct lazy_work job = {LAZY_AWAIT, .memory = {objects[one - 1]}};

    (void)payloads;
    return submit(queue, job, false, count, list, event);
}

/* Once the driver's thread has nothing to do. */
static int CL_API_CALL count_objects(void)
{
    lazy_lock();
    while (is_busy || next_to_run())
        lazy_await_change();
    lazy_unlock();
    return lazy_live_objects();
}

void *lazy_command_extension(const char *name)
{
    static const struct {
        const char *name;
        api_fn function;
    } functions[] = {
        {"clCreateCommandBufferKHR", (api_fn)create_command_buffer},
        {"clCommandNDRangeKernelKHR", (api_fn)record_launch},
        {"clFinalizeCommandBufferKHR", (api_fn)finalize},
        {"clEnqueueCommandBufferKHR", (api_fn)enqueue_buffer},
        {"clReleaseCommandBufferKHR", (api_fn)lazy_release},
        {"clCreateSemaphoreWithPropertiesKHR", (api_fn)create_semaphore},
        {"clEnqueueSignalSemaphoresKHR", (api_fn)signal_semaphore},
        {"clEnqueueWaitSemaphoresKHR", (api_fn)await_semaphore},
        {"clReleaseSemaphoreKHR", (api_fn)lazy_release},
        {"clEnqueueMarkerLAZY", (api_fn)marker}, /* which no header declares */
        {"clCountObjectsLAZY", (api_fn)count_objects},
    };

    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(name, functions[i].name) == 0)
            return (void *)functions[i].function;
    }
    return NULL;
}
