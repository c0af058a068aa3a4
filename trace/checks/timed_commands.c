#include "timed_commands.h"

#include "formats/formats.h"
#include "os_lock.h"
#include "slots.h"

enum {
    CALLBACK_PATIENCE_MS = 200
};

struct command {
    struct device_span span;
    const struct icd_platform *platform;
    cl_event event;
    struct trace_object *object;
    atomic_uint holds;
    struct command *next;
};

static struct {
    struct os_lock lock;
    struct timed_queue *queues, *spare_queues;
    struct command *spare_commands;
    _Atomic uint64_t missed;
} pending;

/* Not in order, so that one command that never ends holds up no others. */
static struct timed_queue retired;

struct timed_queue *pending_new_queue(void)
{
    if (!os_lock_take_patiently(&pending.lock))
        return NULL;

    struct timed_queue *queue = pending.spare_queues;
    if (queue) {
        pending.spare_queues = queue->next_spare;
    } else if ((queue = lasting_get(sizeof *queue))) {
        queue->next = pending.queues;
        pending.queues = queue;
    }
    os_lock_drop(&pending.lock);
    return queue;
}

static void append(struct timed_queue *queue, struct command *first, struct command *last)
{
    last->next = NULL;
    if (queue->first)
        queue->last->next = first;
    else
        queue->first = first;
    queue->last = last;
}

void pending_retire_queue(struct timed_queue *queue)
{
    if (!os_lock_take_patiently(&pending.lock))
        return;
    if (queue->first)
        append(&retired, queue->first, queue->last);
    queue->first = NULL;
    queue->next_spare = pending.spare_queues;
    pending.spare_queues = queue;
    os_lock_drop(&pending.lock);
}

bool pending_add(struct timed_queue *queue, const struct icd_platform *platform, cl_event event,
                 struct trace_object *object, const struct device_span *span)
{
    pending.missed++;
    if (!os_lock_take_patiently(&pending.lock))
        return false;

    struct command *command = pending.spare_commands;
    if (command)
        pending.spare_commands = command->next;
    else
        command = lasting_get(sizeof *command);
    if (command) {
        *command =
            (struct command){.span = *span, .platform = platform, .event = event, .object = object};
        if (object)
            object->timing = command;
        append(queue, command, command);
    }
    os_lock_drop(&pending.lock);
    return command != NULL;
}

struct command *pending_hold(struct trace_object *event)
{
    if (!event->timing || !os_lock_take_patiently(&pending.lock))
        return NULL;

    struct command *command = event->timing;
    if (command)
        command->holds++;
    os_lock_drop(&pending.lock);
    return command;
}

void pending_let_go(struct command *command)
{
    command->holds--;
}

static struct command *take_first(struct timed_queue *queue)
{
    if (!os_lock_take_patiently(&pending.lock))
        return NULL;

    struct command *command = queue->first;
    if (command)
        queue->first = command->next;
    os_lock_drop(&pending.lock);
    return command;
}

static void put_back(struct timed_queue *queue, struct command *command, bool goes_first)
{
    if (!os_lock_take_patiently(&pending.lock))
        return;
    if (goes_first && queue->first) {
        command->next = queue->first;
        queue->first = command;
    } else {
        append(queue, command, command);
    }
    os_lock_drop(&pending.lock);
}

/* One that has come to be held meanwhile is not used again. */
static void discard(struct command *command)
{
    void *expected = command;

    PLATFORM_CALL(command->platform, clReleaseEvent)(command->event);
    if (!os_lock_take_patiently(&pending.lock))
        return;
    if (command->object)
        atomic_compare_exchange_strong(&command->object->timing, &expected, NULL);
    if (!command->holds) {
        command->next = pending.spare_commands;
        pending.spare_commands = command;
    }
    os_lock_drop(&pending.lock);
}

static bool read_time(const struct command *command, cl_profiling_info name, cl_ulong *time)
{
    api_clGetEventProfilingInfo ask = PLATFORM_CALL(command->platform, clGetEventProfilingInfo);

    return ask(command->event, name, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* The device's clock is its own, so the moment of queueing ties it to ours. */
static bool read_times(struct command *command)
{
    cl_ulong queued = 0, start = 0, end = 0;

    if (!read_time(command, CL_PROFILING_COMMAND_END, &end) || !end ||
        !read_time(command, CL_PROFILING_COMMAND_START, &start) || end < start)
        return false;
    if (formats_chosen.span)
        read_time(command, CL_PROFILING_COMMAND_QUEUED, &queued);
    if (!queued || queued > start)
        queued = start;
    command->span.start_ns = command->span.enqueued_ns + (start - queued);
    command->span.duration_ns = end - start;
    return true;
}

/* Returns whether the command is over, and has been discarded. Only a finished one has times, so
 * its state is asked for only if it gives none: each question costs a microsecond on a GPU. */
static bool settle(struct trace_thread *thread, struct command *command, pending_listener *listener)
{
    api_clGetEventInfo ask = PLATFORM_CALL(command->platform, clGetEventInfo);
    cl_int status = CL_COMPLETE;

    if (command->holds)
        return false;

    bool has_times = read_times(command);
    if (!has_times) {
        ask(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (status > CL_COMPLETE)
            return false;
        has_times = status == CL_COMPLETE && read_times(command);
    }
    if (has_times) {
        pending.missed--;
        listener(thread, &command->span);
    }
    discard(command);
    return true;
}

void pending_collect(struct trace_thread *thread, struct timed_queue *queue,
                     pending_listener *listener)
{
    struct command *command;

    if (!queue)
        queue = &retired;
    while ((command = take_first(queue)) && settle(thread, command, listener))
        continue;
    if (command)
        put_back(queue, command, queue->is_in_order && !command->holds);
}

void pending_collect_all(struct trace_thread *thread, pending_listener *listener)
{
    int waited_ms = 0;

    if (!os_lock_take_patiently(&pending.lock))
        return;

    /* Other threads may go on adding to their queues. */
    struct timed_queue all = {0};
    if (retired.first)
        append(&all, retired.first, retired.last);
    retired.first = NULL;
    for (struct timed_queue *queue = pending.queues; queue; queue = queue->next) {
        if (queue->first)
            append(&all, queue->first, queue->last);
        queue->first = NULL;
    }
    os_lock_drop(&pending.lock);
    for (struct command *command; (command = take_first(&all));) {
        /* A callback may have woken the program, and be about to return. */
        for (; command->holds && waited_ms < CALLBACK_PATIENCE_MS; waited_ms++)
            os_sleep_ms(1);
        settle(thread, command, listener);
    }
}

uint64_t pending_missed(void)
{
    return pending.missed;
}

/* The parent's commands are the parent's to read. */
void pending_after_fork_in_child(void)
{
    os_lock_recover(&pending.lock);
    for (struct timed_queue *queue = pending.queues; queue; queue = queue->next) {
        queue->first = NULL;
        queue->is_announced = false;
    }
    retired.first = NULL;
    pending.spare_queues = NULL;
    pending.spare_commands = NULL;
    pending.missed = 0;
}
