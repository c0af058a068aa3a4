#include "timed_commands.h"

#include "commands.h"
#include "events/setup.h"
#include "formats/formats.h"
#include "os_lock.h"
#include "os_process.h"
#include "profile.h"
#include "slots.h"
#include "unfinished.h"

enum {
    CALLBACK_PATIENCE_MS = 200,

    /* Asking after a command can cost as much as enqueueing it. */
    POLL_EVERY = 1024,
    POLL_EVERY_NS = 20 * 1000 * 1000,

    /* No clock reads less when a command ends. rusticl 22.3 gives 0, 1, 2 and 3 for every one. */
    EARLIEST_END = 1000,
};

struct command {
    struct device_span span;
    const struct icd_platform *platform;
    struct timed_queue *queue;
    cl_event event;
    struct trace_object *object;
    atomic_uint pins;
    struct command *next;
};

static struct {
    struct os_lock lock;
    struct timed_queue *queues, *spare_queues;
    _Atomic(struct timed_queue *) active; /* those that may have commands in their lists */
    struct command *spare_commands;
    atomic_uint destructors;   /* of the program's, that have not been called yet */
    atomic_uint in_callbacks;  /* commands that are left to ours */
    atomic_bool has_met_a_pin; /* in a collection */
} timed;

struct timed_queue *timed_new_queue(void)
{
    if (!os_lock_take_patiently(&timed.lock))
        return NULL;

    struct timed_queue *queue = timed.spare_queues;
    if (queue) {
        timed.spare_queues = queue->next_spare;
        queue->timeline = (struct timeline){0};
    } else if ((queue = lasting_get(sizeof *queue))) {
        queue->next = timed.queues;
        timed.queues = queue;
    }
    os_lock_drop(&timed.lock);
    return queue;
}

/* With the lock held. */
static void spare_if_done(struct timed_queue *queue)
{
    if (!queue->is_retired || queue->unread)
        return;
    queue->is_retired = false;
    queue->next_spare = timed.spare_queues;
    timed.spare_queues = queue;
}

void timed_retire_queue(struct timed_queue *queue)
{
    if (!os_lock_take_patiently(&timed.lock))
        return;
    queue->is_retired = true;
    spare_if_done(queue);
    os_lock_drop(&timed.lock);
}

/* With the lock held. One that has come to be pinned meanwhile is not used again. */
static void discard(struct command *command)
{
    void *expected = command;

    if (command->object)
        atomic_compare_exchange_strong(&command->object->timing, &expected, NULL);
    command->queue->unread--;
    spare_if_done(command->queue);
    if (command->pins)
        return;
    command->next = timed.spare_commands;
    timed.spare_commands = command;
}

static bool read_time(const struct command *command, cl_profiling_info name, cl_ulong *time)
{
    api_clGetEventProfilingInfo ask = PLATFORM_CALL(command->platform, clGetEventProfilingInfo);

    return ask(command->event, name, sizeof *time, time, NULL) == CL_SUCCESS;
}

static bool read_times(const struct command *command, struct device_times *times)
{
    if (!read_time(command, CL_PROFILING_COMMAND_END, &times->end) || times->end < EARLIEST_END)
        return false;
    if (!read_time(command, CL_PROFILING_COMMAND_START, &times->start) || times->end < times->start)
        return false;
    if (formats_chosen.is_timeline || formats_chosen.span)
        read_time(command, CL_PROFILING_COMMAND_QUEUED, &times->queued);
    return true;
}

/* For a command that has ended well. `times` is NULL if the driver gave none. */
static void pass_on(struct trace_thread *thread, struct command *command,
                    const struct device_times *times)
{
    struct device_span *span = &command->span;

    if (times) {
        span->clock = SPAN_CLOCK_DEVICE;
        span->duration_ns = times->end - times->start;
    }
    if (trace_setup.profiles && commands_do_work(span->function))
        profile_add_command(span);
    if (!formats_chosen.span || !os_lock_take_patiently(&timed.lock))
        return;
    if (times)
        timeline_convert(&command->queue->timeline, times, span);
    if (span->clock != SPAN_CLOCK_NONE)
        timeline_place(&command->queue->timeline, span);
    os_lock_drop(&timed.lock);
    formats_chosen.span(thread, span);
}

static void pass_on_complete(struct trace_thread *thread, struct command *command)
{
    struct device_times times = {0};

    if (read_times(command, &times))
        pass_on(thread, command, &times);
    else
        pass_on(thread, command, NULL);
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *data)
{
    struct trace_thread *thread = thread_enter();

    (void)event;
    if (thread && status == CL_COMPLETE && !os_libraries_are_gone()) {
        thread_now_ns(thread);
        pass_on_complete(thread, data);
    }
    if (thread)
        thread_leave(thread);
    if (os_lock_take_patiently(&timed.lock)) {
        discard(data);
        os_lock_drop(&timed.lock);
    }
    timed.in_callbacks--;
}

/* If this returns true, the command is no longer the caller's. */
static bool leave_to_callback(struct command *command)
{
    const struct icd_platform *platform = command->platform;
    struct trace_object *object = command->object;
    cl_event event = command->event;
    void *expected = command;

    timed.in_callbacks++;
    if (PLATFORM_CALL(platform, clSetEventCallback)(event, CL_COMPLETE, on_complete, command)) {
        timed.in_callbacks--;
        return false;
    }
    if (object)
        atomic_compare_exchange_strong(&object->timing, &expected, NULL);
    PLATFORM_CALL(platform, clReleaseEvent)(event);
    return true;
}

static cl_int status_of(const struct command *command)
{
    cl_int status = CL_COMPLETE;

    PLATFORM_CALL(command->platform, clGetEventInfo)
    (command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

/* Returns whether the command is over, and its event released. Only a finished one has times, so
 * its state is asked for only if it gives none: each question costs a microsecond on a GPU. */
static bool settle(struct trace_thread *thread, struct command *command)
{
    struct device_times times = {0};

    if (read_times(command, &times)) {
        pass_on(thread, command, &times);
    } else {
        cl_int status = status_of(command);

        if (status > CL_COMPLETE)
            return false;
        if (status == CL_COMPLETE)
            pass_on_complete(thread, command);
    }
    PLATFORM_CALL(command->platform, clReleaseEvent)(command->event);
    return true;
}

struct chain {
    struct command *first, *last;
};

static void append(struct chain *chain, struct command *first, struct command *last)
{
    if (!first)
        return;
    last->next = NULL;
    if (chain->first)
        chain->last->next = first;
    else
        chain->first = first;
    chain->last = last;
}

static bool is_power_of_two(size_t number)
{
    return (number & (number - 1)) == 0;
}

/* Moves commands from `rest` to `done` or `unfinished`, until enough of the latter have been met.
 */
static void sort_out(struct trace_thread *thread, struct chain *rest, struct chain *done,
                     struct chain *unfinished, unsigned effort)
{
    bool is_last_over = false;

    for (size_t count = 1; rest->first && effort; count++) {
        struct command *command = rest->first;

        /* NVIDIA's driver answers seven times as fast once it has been asked about a queue's last
         * command and has found it complete. */
        if (!is_last_over && count > 1 && is_power_of_two(count) && !rest->last->pins)
            is_last_over = status_of(rest->last) <= CL_COMPLETE;
        rest->first = command->next;
        if (command->pins) {
            timed.has_met_a_pin = true;
            effort--;
        } else if (settle(thread, command)) {
            append(done, command, command);
            continue;
        } else if (timed.destructors && leave_to_callback(command)) {
            continue;
        } else if (command->queue->is_in_order) {
            effort = 0;
        } else {
            effort--;
        }
        append(unfinished, command, command);
    }
}

/* With the lock held, which it drops meanwhile. False if it could not take that again. On a queue
 * that is out of order the unfinished go last, so that they hold up no others. */
static bool read_queue(struct trace_thread *thread, struct timed_queue *queue, unsigned effort)
{
    struct chain rest = {queue->first, queue->last}, done = {0}, unfinished = {0}, all = {0};

    queue->first = NULL;
    os_lock_drop(&timed.lock);
    sort_out(thread, &rest, &done, &unfinished, effort);
    if (!os_lock_take_patiently(&timed.lock))
        return false;
    if (queue->is_in_order)
        append(&all, unfinished.first, unfinished.last);
    append(&all, rest.first, rest.last);
    append(&all, queue->first, queue->last);
    if (!queue->is_in_order)
        append(&all, unfinished.first, unfinished.last);
    queue->first = all.first;
    queue->last = all.last;
    for (struct command *command; (command = done.first);) {
        done.first = command->next;
        discard(command);
    }
    return true;
}

/* The same. If another thread is reading the queue, that one looks again for us. */
static bool collect_queue(struct trace_thread *thread, struct timed_queue *queue, unsigned effort)
{
    queue->is_wanted_again = true;
    if (queue->is_being_read)
        return true;
    queue->is_being_read = true;
    while (queue->is_wanted_again && queue->first) {
        queue->is_wanted_again = false;
        if (!read_queue(thread, queue, effort))
            return false;
    }
    queue->is_being_read = false;
    return true;
}

/* With the lock held. One that is being read stays, since its reader goes on from there. */
static void forget_idle_queues(void)
{
    struct timed_queue *previous = NULL;

    for (struct timed_queue *queue = timed.active; queue; queue = queue->next_active) {
        queue->is_active = queue->first || queue->is_being_read;
        if (queue->is_active)
            previous = queue;
        else if (previous)
            previous->next_active = queue->next_active;
        else
            timed.active = queue->next_active;
    }
}

void timed_collect(struct trace_thread *thread, enum timed_effort effort)
{
    if (!timed.active || !unfinished_may_ask(thread) || !os_lock_take_patiently(&timed.lock))
        return;
    for (struct timed_queue *queue = timed.active; queue; queue = queue->next_active) {
        if (!collect_queue(thread, queue, effort))
            return;
    }
    forget_idle_queues();
    os_lock_drop(&timed.lock);
}

void timed_collect_all(struct trace_thread *thread)
{
    for (int waited_ms = 0; waited_ms < CALLBACK_PATIENCE_MS; waited_ms++) {
        timed.has_met_a_pin = false;
        timed_collect(thread, TIMED_THOROUGHLY);
        if (!timed.has_met_a_pin && !timed.in_callbacks)
            return;
        os_sleep_ms(1);
    }
}

/* With the lock held, as is the next. */
static void enlist(struct command *command)
{
    struct timed_queue *queue = command->queue;
    struct chain list = {queue->first, queue->last};

    append(&list, command, command);
    queue->first = list.first;
    queue->last = list.last;
    if (queue->is_active)
        return;
    queue->is_active = true;
    queue->next_active = timed.active;
    timed.active = queue;
}

static bool is_time_to_poll(struct timed_queue *queue, uint64_t now_ns)
{
    if (++queue->unpolled < POLL_EVERY && now_ns - queue->polled_ns < POLL_EVERY_NS)
        return false;
    queue->unpolled = 0;
    queue->polled_ns = now_ns;
    return true;
}

/* The wait's length is the command's own only if nothing else stood before it. */
static void time_by_host(const struct trace_event *call, struct command *command)
{
    int list = call->function->wait_list;
    bool may_wait_for_others = list >= 0 && call->args[list] && timed.active;

    if (!call->loans.was_awaited || command->queue->unread || may_wait_for_others)
        return;
    command->span.clock = SPAN_CLOCK_HOST;
    command->span.start_ns = command->span.returned_ns - call->duration_ns;
    command->span.duration_ns = call->duration_ns;
}

bool timed_add(const struct trace_event *call, struct timed_queue *queue, cl_event event,
               struct trace_object *object, const struct device_span *span)
{
    if (!os_lock_take_patiently(&timed.lock))
        return false;

    struct command *command = timed.spare_commands;
    if (command)
        timed.spare_commands = command->next;
    else
        command = lasting_get(sizeof *command);
    if (!command) {
        os_lock_drop(&timed.lock);
        return false;
    }
    *command = (struct command){*span, call->platform, queue, event, object, 0, NULL};
    time_by_host(call, command);
    queue->unread++;
    if (timed.destructors && !call->loans.was_awaited) {
        os_lock_drop(&timed.lock);
        if (leave_to_callback(command) || !os_lock_take_patiently(&timed.lock))
            return true;
    }
    if (object)
        object->timing = command;
    enlist(command);

    bool is_due = is_time_to_poll(queue, span->returned_ns);
    os_lock_drop(&timed.lock);
    if (is_due || call->loans.was_awaited)
        timed_collect(call->thread, TIMED_GLANCE);
    return true;
}

atomic_uint *timed_pin_event(struct trace_object *event)
{
    atomic_uint *pin = NULL;

    if (!event->timing || !os_lock_take_patiently(&timed.lock))
        return NULL;

    struct command *command = event->timing;
    if (command) {
        pin = &command->pins;
        ++*pin;
    }
    os_lock_drop(&timed.lock);
    return pin;
}

atomic_uint *timed_pin_destructor(void)
{
    timed.destructors++;
    return &timed.destructors;
}

/* The parent's commands are the parent's to read. */
void timed_after_fork_in_child(void)
{
    os_lock_recover(&timed.lock);
    for (struct timed_queue *queue = timed.queues; queue; queue = queue->next) {
        queue->first = NULL;
        queue->unread = 0;
        queue->is_active = queue->is_being_read = false;
        queue->timeline = (struct timeline){0};
    }
    timed.active = timed.spare_queues = NULL;
    timed.spare_commands = NULL;
    timed.in_callbacks = 0;
}
