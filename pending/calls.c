/* A queue gets a command's holds before the driver gets the command, and loses them only after the
 * driver has been told. So whatever other threads do, the model errs towards "held". */
#include "calls.h"

#include "os_memory.h"
#include "records.h"
#include "state.h"

/* Arguments of the functions for semaphores, and of clEnqueueCommandBufferKHR. */
enum {
    SEMAPHORES = 2,
    OTHER_QUEUES = 1,
    COMMAND_BUFFER = 2,
};

struct handles {
    void *const *items;
    unsigned count;
};

static struct handles list_at(const struct pending_call *call, int index)
{
    if (!index)
        return (struct handles){0};

    struct handles list = {pending_pointer(call, index), (cl_uint)call->args[index - 1]};
    size_t size = list.count * sizeof(void *);
    if (!list.items || !size || os_readable(list.items, size) != size)
        list.count = 0;
    return list;
}

/* It lasts for as long as the lock is held. */
static struct handles queues_of(struct pending_call *call)
{
    if (call->shape->role != PENDING_ROLE_COMMAND_BUFFER)
        return (struct handles){(void *const *)&call->queue, 1};

    struct handles given = list_at(call, OTHER_QUEUES);
    const struct record *buffer = records_find(pending_pointer(call, COMMAND_BUFFER));
    if (given.count || !buffer)
        return given;
    return (struct handles){(void *const *)buffer->queues, buffer->queue_count};
}

static void depend_on_events(struct pending_call *call)
{
    struct handles events = list_at(call, call->shape->list);

    for (unsigned i = 0; i < events.count; i++) {
        const struct record *event = records_find(events.items[i]);

        if (!event)
            continue;
        holds_join(&call->hold, event->hold);
        if (!event->queue_count || event->queues[0] == call->queue)
            continue;

        struct record *queue = records_find(event->queues[0]);
        if (queue && queue->flushes == event->flushes)
            records_need_flush(queue);
    }
}

/* A signal and a wait make a pair, in either order, and share a hold that the signal meets. */
static struct hold *pair_up(const void *handle, uint8_t role)
{
    struct record *semaphore = records_get(handle);

    if (!semaphore)
        return NULL;
    if (semaphore->first_half && semaphore->first_half != role) {
        semaphore->first_half = 0;
        return semaphore->hold;
    }
    holds_drop(semaphore->hold);
    semaphore->hold = holds_new();
    semaphore->first_half = role;
    return semaphore->hold;
}

static void await_semaphores(struct pending_call *call)
{
    struct handles semaphores = list_at(call, SEMAPHORES);

    for (unsigned i = 0; i < semaphores.count; i++)
        holds_join(&call->hold, pair_up(semaphores.items[i], call->shape->role));
}

static void signal_semaphores(struct pending_call *call, struct record *queue)
{
    struct handles semaphores = list_at(call, SEMAPHORES);

    for (unsigned i = 0; i < semaphores.count; i++) {
        struct hold *shared = pair_up(semaphores.items[i], call->shape->role);

        holds_follow(shared, queue->hold);
        holds_meet(shared, false);
        records_need_flush(queue);
    }
}

static void note_flush(struct record *queue)
{
    if (!queue)
        return;
    queue->flushes++;
    queue->needs_flush = false;
}

static bool is_blocking(const struct pending_call *call)
{
    return call->shape->blocking && (cl_bool)call->args[call->shape->blocking];
}

static void begin_command(struct pending_call *call)
{
    struct handles queues = queues_of(call);

    if (call->shape->role != PENDING_ROLE_COMMAND_BUFFER)
        call->queue = pending_pointer(call, 0);
    else if (queues.count)
        call->queue = queues.items[0];
    pending_state.has_had_queue = true;
    depend_on_events(call);
    if (call->shape->role == PENDING_ROLE_AWAIT_SEMAPHORES)
        await_semaphores(call);

    /* The queues of a command buffer may wait for one another. */
    for (unsigned i = 0; i < queues.count; i++) {
        const struct record *queue = records_get(queues.items[i]);

        if (queue)
            holds_join(&call->hold, queue->hold);
    }
    for (unsigned i = 0; i < queues.count; i++) {
        struct record *queue = records_find(queues.items[i]);

        if (!queue)
            continue;
        holds_drop(queue->hold);
        queue->hold = holds_keep(call->hold);
        call->is_alone = queue->enqueueing++ == 0;
        if (is_blocking(call))
            note_flush(queue);
    }
}

static void note_event(const struct pending_call *call, const struct record *queue)
{
    const cl_event *given = NULL;

    if (call->shape->event)
        given = pending_pointer(call, call->shape->event);
    if (!given || !*given)
        return;

    struct record *event = records_add(*given, 1, &call->queue);
    if (!event)
        return;
    event->hold = holds_keep(queue->hold);
    event->flushes = queue->flushes;
    event->is_exact = call->is_alone && queue->hold == call->hold;
}

static void end_command(struct pending_call *call, bool has_succeeded)
{
    struct handles queues = queues_of(call);

    for (unsigned i = 0; i < queues.count; i++) {
        struct record *queue = records_find(queues.items[i]);

        if (queue && queue->enqueueing)
            queue->enqueueing--;
        if (queue && i > 0)
            records_need_flush(queue);
    }

    struct record *queue = records_find(call->queue);
    if (!queue || !has_succeeded)
        return;
    if (call->shape->role == PENDING_ROLE_SIGNAL_SEMAPHORES)
        signal_semaphores(call, queue);
    note_event(call, queue);
}

static void begin_finish(struct pending_call *call)
{
    struct record *queue = records_find(pending_pointer(call, 0));

    note_flush(queue);
    if (!queue)
        return;
    call->queue = pending_pointer(call, 0);
    call->hold = holds_keep(queue->hold);
    call->is_alone = !queue->enqueueing;
}

/* The events are complete, whatever held them. The last one may speak for its queue too. */
static void end_wait(struct pending_call *call)
{
    struct handles events = list_at(call, call->shape->list);

    for (unsigned i = 0; i < events.count; i++) {
        struct record *event = records_find(events.items[i]);

        if (!event || !event->is_exact)
            continue;

        const struct record *queue = records_find(event->queues[0]);
        holds_drop(call->hold);
        call->hold = event->hold;
        call->queue = event->queues[0];
        call->is_alone = queue && queue->references;
        event->hold = NULL;
    }
}

static void note_object(const struct pending_call *call, const void *handle)
{
    struct handles queues = list_at(call, call->shape->list);
    struct record *record = records_add(handle, queues.count, (const void *)queues.items);
    uint8_t role = call->shape->role;

    if (record && role == PENDING_ROLE_MAKE_QUEUE)
        records_note_queue(record);
    if (role == PENDING_ROLE_MAKE_USER_EVENT)
        pending_state.unset_events++;
    if (record && (role == PENDING_ROLE_MAKE_USER_EVENT || role == PENDING_ROLE_MAKE_FENCE))
        record->hold = holds_new();
}

static void begin(struct pending_call *call)
{
    uint8_t role = call->shape->role;
    const void *first = pending_pointer(call, 0);

    if (role >= PENDING_ROLE_COMMAND) {
        begin_command(call);
    } else if (role == PENDING_ROLE_RELEASE) {
        records_release(first);
    } else if (role == PENDING_ROLE_FLUSH) {
        note_flush(records_find(first));
    } else if (role == PENDING_ROLE_FINISH) {
        begin_finish(call);
    } else if (role == PENDING_ROLE_SET_USER_EVENT) {
        /* A callback may release the event before the call returns. */
        const struct record *event = records_find(first);

        if (event && !event->queue_count && holds_judge(event->hold) == PENDING_HELD)
            call->hold = holds_keep(event->hold);
    }
}

static void end_successful(struct pending_call *call, const void *result)
{
    uint8_t role = call->shape->role;

    if (role <= PENDING_ROLE_MAKE_OBJECT) {
        note_object(call, result);
    } else if (role == PENDING_ROLE_RETAIN) {
        struct record *record = records_find(pending_pointer(call, 0));

        if (record && record->references)
            record->references++;
    } else if (role == PENDING_ROLE_SET_USER_EVENT && call->hold) {
        holds_meet(call->hold, (cl_int)call->args[1] < 0);
        pending_state.unset_events--;
    } else if (role == PENDING_ROLE_WAIT) {
        end_wait(call);
    }
}

/* On rusticl 22.3, clFinish waits only if it finds a command to flush. So a flush of ours would
 * make it return early, unless it is given one. PoCL aborts if a marker is cancelled. */
static bool needs_marker(const struct pending_call *call)
{
    if (call->shape->role != PENDING_ROLE_FINISH)
        return false;

    struct record *queue = records_find(call->queue);
    if (!queue || !queue->was_flushed_unasked)
        return false;
    queue->was_flushed_unasked = false;
    return holds_judge(queue->hold) == PENDING_FREE;
}

void pending_before(struct pending_call *call)
{
    pending_wrap_callback(call);
    if (!call->shape->role || !state_lock())
        return;
    begin(call);

    bool adds_marker = needs_marker(call);
    state_unlock();
    if (adds_marker)
        API_IN(pending_state.below, clEnqueueMarkerWithWaitList)(call->queue, 0, NULL, NULL);
}

/* Whether all that the queue holds has been seen to finish, were the queue in order. */
static bool has_passed_hold(const struct pending_call *call)
{
    const struct record *queue = records_find(call->queue);

    return queue && call->is_alone && !queue->enqueueing && queue->hold == call->hold;
}

/* It drops the lock meanwhile. */
static bool is_in_order(cl_command_queue queue, bool *has_lock)
{
    cl_command_queue_properties bits = 0;

    if (API_IN(pending_state.below, clRetainCommandQueue)(queue) != CL_SUCCESS)
        return false;
    state_unlock();
    API_IN(pending_state.below, clGetCommandQueueInfo)
    (queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL);
    API_IN(pending_state.below, clReleaseCommandQueue)(queue);
    *has_lock = state_lock();
    return *has_lock && !(bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* The program's own wait ends the holds whose end the model cannot see. Returns whether the lock is
 * still held. */
static bool learn_from_wait(const struct pending_call *call)
{
    bool has_lock = true;

    pending_state.is_forked = false;
    if (holds_judge(call->hold) == PENDING_FREE || !has_passed_hold(call))
        return true;
    if (call->shape->role != PENDING_ROLE_FINISH && !is_in_order(call->queue, &has_lock))
        return has_lock;
    if (has_passed_hold(call)) {
        records_find(call->queue)->hold = NULL;
        holds_drop(call->hold);
    }
    return true;
}

void pending_after(struct pending_call *call, bool has_succeeded, const void *result)
{
    uint8_t role = call->shape->role;

    pending_end_wrapping(call, has_succeeded);
    if (!role || !state_lock())
        return;
    if (role >= PENDING_ROLE_COMMAND)
        end_command(call, has_succeeded);
    else if (has_succeeded)
        end_successful(call, result);

    bool has_waited = role == PENDING_ROLE_WAIT || role == PENDING_ROLE_FINISH || is_blocking(call);
    if (has_succeeded && has_waited && !learn_from_wait(call))
        return;
    holds_drop(call->hold);
    state_unlock();
}
