#include "chosen.h"

#include "below.h"
#include "folder.h"
#include "heap.h"
#include "os_lock.h"
#include "stand_ins.h"
#include "unfinished.h"
#include "uses.h"

#define IF_IT_POLLS "polls memory that the program sets later, leave it out with --kernel=-"

struct attempt {
    const struct launch_call *call;
    struct capture *capture;
    bool may_wait; /* until a wait is given up */
};

/* A kernel that polls is met as itself, unless it has been passed over. */
static void tell_of_earlier_commands(void *context)
{
    const struct launch_call *call = ((const struct attempt *)context)->call;

    if (call->follows_others)
        folder_complain(
            "still waiting for the commands before kernel %s. If one is a kernel that " IF_IT_POLLS
            "NAME",
            call->kernel->name);
}

/* One that is merely slow is not named again and again. */
static void tell_of_kernel(void *context)
{
    static _Atomic uint64_t last_told;
    const struct kernel *kernel = ((const struct attempt *)context)->call->kernel;

    if (atomic_exchange(&last_told, kernel->identity) != kernel->identity)
        folder_complain("still waiting for kernel %s. If it " IF_IT_POLLS "%s", kernel->name,
                        kernel->name);
}

/* Returns whether the chain's last command has ended, and then sets how. */
static bool wait_for_chain(struct attempt *attempt, void (*on_slow)(void *), cl_int *status)
{
    struct pending_wait wait = {.on_slow = on_slow, .context = attempt};

    if (attempt->may_wait)
        attempt->may_wait = chain_wait(&attempt->capture->chain, &wait) == PENDING_FREE;
    *status = wait.status;
    return attempt->may_wait;
}

static bool is_refused(const struct attempt *attempt)
{
    return attempt->capture->file.stage == LAUNCH_REFUSED;
}

/* Returns whether the queue has been emptied. One that is held up is not running. */
static bool wait_for_queue(struct attempt *attempt, cl_command_queue queue)
{
    struct chain *chain = &attempt->capture->chain;
    struct pending_wait wait = {
        .queue = queue, .on_slow = tell_of_earlier_commands, .context = attempt};

    if (pending_judge(queue, 0, NULL) != PENDING_FREE || !chain_reserve(chain, 1))
        return false;

    cl_event *marker = chain_slot(chain);
    if (!chain_keep(chain, BELOW(clEnqueueMarkerWithWaitList)(queue, 0, NULL, marker)))
        return false;
    wait.event = *marker;
    return pending_wait(&wait) == PENDING_FREE;
}

/* The queue at that place among the memory's, retained; or NULL if it needs no wait. That is done
 * under the lock, since another thread may be releasing it. No driver calls back from a retain. */
static cl_command_queue take_writer(const struct attempt *attempt, struct known *root, size_t index)
{
    cl_command_queue queue = NULL;

    known_lock();
    if (index < root->uses.queue_count)
        queue = root->uses.queues[index];
    if (queue == attempt->call->queue && attempt->capture->is_in_order) {
        queue = NULL;
    } else if (!known_find(queue, KNOWN_QUEUE) ||
               BELOW(clRetainCommandQueue)(queue) != CL_SUCCESS) {
        uses_forget_queue(root, queue);
        queue = NULL;
    }
    known_unlock();
    return queue;
}

/* What a command that the launch does not wait for writes beside it would pass for its output. */
static void wait_for_writers(struct attempt *attempt, struct known *root)
{
    known_lock();

    size_t count = root->uses.queue_count;
    known_unlock();
    while (count) {
        cl_command_queue queue = take_writer(attempt, root, --count);

        if (!queue)
            continue;
        if (wait_for_queue(attempt, queue)) {
            known_lock();
            uses_forget_queue(root, queue);
            known_unlock();
        }
        BELOW(clReleaseCommandQueue)(queue);
    }
}

static void take_side(struct attempt *attempt, enum launch_side side)
{
    struct capture *capture = attempt->capture;
    struct readback *readback = &capture->readbacks[side];
    struct launch_file *file = &capture->file;
    const char *reason =
        readback_enqueue(readback, &capture->chain, &file->memory, attempt->may_wait);
    cl_int status;

    if (reason)
        launch_file_refuse(file, reason);

    bool has_ended = wait_for_chain(attempt, tell_of_earlier_commands, &status);
    launch_memory_look_for_uses(&file->memory);
    if (has_ended && status == CL_SUCCESS)
        capture_store(capture, side);
    else if (has_ended && side == LAUNCH_BEFORE)
        capture_conclude(capture, (struct capture_statuses){.inputs = status});
    else if (has_ended)
        capture_conclude(capture, (struct capture_statuses){.outputs = status});
    if (!readback_unmap(readback, &capture->chain, &file->memory))
        return;
    if (!has_ended)
        launch_file_refuse(file, "another thread held its queue up meanwhile");
    wait_for_chain(attempt, NULL, &status);
}

/* Reads that wait in a queue would stay there for a launch that the driver then refuses. */
static const char *objection_to_queueing(const struct attempt *attempt)
{
    const struct launch_file *file = &attempt->capture->file;

    if (!launch_call_fits(attempt->call, file->device.id))
        return "it could not be waited for, and the driver may refuse its work-group size";
    if (!unfinished_has_room(file->memory.size))
        return "it could not be waited for, and such launches may hold 1 GiB and be 4,096 at most";
    return NULL;
}

static const char *prepare(struct attempt *attempt)
{
    const struct launch_call *call = attempt->call;
    struct capture *capture = attempt->capture;
    cl_command_queue_properties properties = 0;
    const char *reason = launch_file_gather(&capture->file, call);

    if (reason)
        return reason;

    enum pending_verdict verdict = pending_judge(call->queue, call->wait_count, call->wait_list);
    if (verdict == PENDING_CANCELLED)
        return "it was cancelled, or a command before it failed";
    attempt->may_wait = verdict == PENDING_FREE;
    BELOW(clGetCommandQueueInfo)
    (call->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    capture->is_in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    capture->chain = (struct chain){
        .queue = call->queue, .wait_count = call->wait_count, .wait_list = call->wait_list};
    if (!chain_reserve(&capture->chain,
                       capture->file.memory.piece_count * 2 * READBACK_MOST_COMMANDS + 1))
        return "memory ran short";
    if (!attempt->may_wait)
        return objection_to_queueing(attempt);
    return NULL;
}

static void take_inputs(struct attempt *attempt)
{
    struct launch_file *file = &attempt->capture->file;
    struct launch_memory *memory = &file->memory;

    for (size_t i = 0; attempt->may_wait && i < memory->piece_count; i++)
        wait_for_writers(attempt, known_root(memory->pieces[i].whole));
    launch_memory_begin(memory, attempt->call->kernel, attempt->call->queue);
    take_side(attempt, LAUNCH_BEFORE);
    if (file->stage == LAUNCH_WAITING)
        launch_file_write(file, LAUNCH_WAITING);
}

static void take_outputs(struct attempt *attempt)
{
    struct capture *capture = attempt->capture;
    cl_int status;

    if (wait_for_chain(attempt, tell_of_kernel, &status) && status != CL_SUCCESS) {
        capture_conclude(capture, (struct capture_statuses){.launch = status});
        return;
    }
    take_side(attempt, LAUNCH_AFTER);
    if (capture->file.stage == LAUNCH_FINISHED)
        launch_memory_pass_on_unset(&capture->file.memory, capture->file.index);
}

/* After reads that have ended, well or not, the launch gets the program's own wait list. */
static cl_int launch_in_chain(struct attempt *attempt)
{
    const struct launch_call *call = attempt->call;
    struct chain *chain = &attempt->capture->chain;

    if (attempt->may_wait) {
        chain->wait_count = call->wait_count;
        chain->wait_list = call->wait_list;
    }

    cl_int status =
        launch_call_pass_on(call, chain->wait_count, chain->wait_list, chain_slot(chain));
    if (chain_link(chain, status))
        attempt->capture->launched = chain->last;
    else
        launch_file_refuse(&attempt->capture->file, "the driver refused it");
    return status;
}

/* The program never gets an event that the chain will ask about, since a driver may keep an event
 * locked for as long as the program's callback for it runs. */
static void give_event(struct attempt *attempt, cl_event *event)
{
    struct capture *capture = attempt->capture;
    const struct chain *chain = &capture->chain;

    if (!attempt->may_wait)
        BELOW(clEnqueueMarkerWithWaitList)(chain->queue, 1, &chain->last, &capture->end);
    if (!event)
        return;
    *event = capture->launched;
    if (capture->end) {
        stand_ins_add(capture->end, capture->launched);
        *event = capture->end;
    }
    BELOW(clRetainEvent)(*event);
}

static cl_int run_captured(struct attempt *attempt, cl_event *event)
{
    take_inputs(attempt);
    if (is_refused(attempt) && attempt->may_wait) {
        const struct launch_call *call = attempt->call;

        return launch_call_pass_on(call, call->wait_count, call->wait_list, event);
    }

    cl_int status = launch_in_chain(attempt);
    if (!is_refused(attempt))
        take_outputs(attempt);
    if (status == CL_SUCCESS)
        give_event(attempt, event);
    return status;
}

static cl_int run_plainly(const struct launch_call *call, cl_event *event)
{
    known_lock();
    launch_call_note_use(call);
    known_unlock();
    return launch_call_pass_on(call, call->wait_count, call->wait_list, event);
}

static cl_int run(const struct launch_call *call, struct capture *capture, cl_event *event)
{
    struct attempt attempt = {.call = call, .capture = capture};
    const char *reason = prepare(&attempt);

    if (reason) {
        launch_file_refuse(&capture->file, reason);
        capture_free(capture);
        return run_plainly(call, event);
    }

    cl_int status = run_captured(&attempt, event);
    if (attempt.may_wait && chain_is_over(&capture->chain))
        capture_free(capture);
    else
        unfinished_add(capture);
    return status;
}

/* Threads take turns, so that launches on the same memory do not spoil each other's capture. The
 * one whose turn it is may be waiting for this one, which therefore does not insist. */
cl_int chosen_launch(const struct launch_call *call, cl_event *event)
{
    static struct os_lock turn;
    struct capture *capture = heap_zeroed(1, sizeof *capture);

    if (!capture) {
        launch_file_refuse(&(struct launch_file){.number = call->number}, "memory ran short");
        return run_plainly(call, event);
    }

    bool has_turn = !pending_is_in_callback() && os_lock_take_patiently(&turn);
    cl_int status = run(call, capture, event);
    if (has_turn)
        os_lock_drop(&turn);
    return status;
}
