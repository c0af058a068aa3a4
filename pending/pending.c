#include "pending.h"

#include "os_thread.h"
#include "records.h"
#include "state.h"

#define MILLISECOND_NS UINT64_C(1000000)

/* A callback must return promptly. One that has not after this long is taken to wait for something,
 * and it may have the driver's only thread. */
#define PROMPT_NS (50 * MILLISECOND_NS)

#define SLOW_NS (5000 * MILLISECOND_NS)

void pending_start(const struct api_table *below)
{
    pending_state.below = below;
}

void pending_doubt(void)
{
    pending_state.is_in_doubt = true;
}

void pending_hold(cl_command_queue queue)
{
    if (!state_lock())
        return;

    struct record *record = records_get(queue);
    struct hold *never_met = holds_new();
    if (record)
        holds_join(&record->hold, never_met);
    holds_drop(never_met);
    state_unlock();
}

bool pending_has_callback_running(void)
{
    return pending_state.running != NULL;
}

bool pending_is_in_callback(void)
{
    if (!pending_state.running)
        return false;
    if (!state_lock())
        return true;

    uint32_t self = os_thread_id();
    const struct running_callback *running = pending_state.running;
    while (running && running->thread != self)
        running = running->next;
    state_unlock();
    return running != NULL;
}

static enum pending_verdict judge_process(void)
{
    if (pending_state.is_incomplete || (pending_state.is_in_doubt && pending_state.unset_events))
        return PENDING_UNKNOWN;
    if (pending_state.is_forked)
        return PENDING_FORKED;
    return PENDING_FREE;
}

static bool has_stalled_callback(void)
{
    for (const struct running_callback *one = pending_state.running; one; one = one->next) {
        if (os_clock_ns() - one->since_ns > PROMPT_NS)
            return true;
    }
    return false;
}

/* Of two reasons, the later in the enum is the graver. */
static void weigh(enum pending_verdict *verdict, const void *handle)
{
    const struct record *record = records_find(handle);

    if (record && holds_judge(record->hold) > *verdict)
        *verdict = holds_judge(record->hold);
}

enum pending_verdict pending_judge(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    if (!state_lock())
        return PENDING_UNKNOWN;

    enum pending_verdict verdict = PENDING_FREE;
    weigh(&verdict, queue);
    for (cl_uint i = 0; events && i < count; i++)
        weigh(&verdict, events[i]);
    if (verdict != PENDING_CANCELLED && judge_process() != PENDING_FREE)
        verdict = judge_process();
    if (verdict == PENDING_FREE && has_stalled_callback())
        verdict = PENDING_STALLED;
    state_unlock();
    if ((verdict == PENDING_FREE || verdict == PENDING_STALLED) && pending_is_in_callback())
        return PENDING_IN_CALLBACK;
    return verdict;
}

/* Whether to give up the wait for a command of a queue that has been flushed for it. */
static bool gives_up(cl_command_queue queue)
{
    if (!pending_state.running)
        return false;
    if (!state_lock())
        return true;

    bool is_stalled = has_stalled_callback();
    struct record *record = records_find(queue);
    if (is_stalled && record)
        record->was_flushed_unasked = true;
    state_unlock();
    return is_stalled;
}

/* Each is retained with the lock held, since another thread may be about to release it. */
static void flush_awaited_queues(void)
{
    if (pending_state.is_in_doubt && state_lock()) {
        records_need_all_flushed();
        state_unlock();
    }
    while (state_lock()) {
        cl_command_queue queue = records_next_to_flush();
        bool is_kept = queue && API_IN(pending_state.below, clRetainCommandQueue)(queue) == 0;

        state_unlock();
        if (!queue)
            return;
        if (!is_kept)
            continue;
        API_IN(pending_state.below, clFlush)(queue);
        API_IN(pending_state.below, clReleaseCommandQueue)(queue);
    }
}

/* A driver that gives no answer is left to clWaitForEvents. */
static cl_int state_of(cl_event event)
{
    cl_int state = CL_COMPLETE;

    API_IN(pending_state.below, clGetEventInfo)
    (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

static cl_int outcome_of(cl_event event)
{
    cl_int status = API_IN(pending_state.below, clWaitForEvents)(1, &event);

    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && state_of(event) < 0)
        return state_of(event);
    return status;
}

/* For a thirty-second of the time so far, so that the end is noticed soon after it comes. */
static void pause_after(uint64_t waited_ns)
{
    uint64_t pause_ns = waited_ns / 32;

    if (waited_ns < MILLISECOND_NS)
        os_yield();
    else if (pause_ns < MILLISECOND_NS)
        os_sleep_us((unsigned)(pause_ns / 1000));
    else
        os_sleep_ms(1);
}

/* It asks again and again, since a wait in the driver could not be given up. */
enum pending_verdict pending_wait(struct pending_wait *wait)
{
    enum pending_verdict verdict = pending_judge(wait->queue, 0, NULL);
    bool is_slow = false;

    if (verdict != PENDING_FREE)
        return verdict;
    flush_awaited_queues();
    API_IN(pending_state.below, clFlush)(wait->queue);
    for (uint64_t start_ns = os_clock_ns(); state_of(wait->event) > CL_COMPLETE;) {
        uint64_t waited_ns = os_clock_ns() - start_ns;

        if (gives_up(wait->queue))
            return PENDING_STALLED;
        if (waited_ns > SLOW_NS && !is_slow && wait->on_slow)
            wait->on_slow(wait->context);
        is_slow = waited_ns > SLOW_NS;
        pause_after(waited_ns);
    }
    wait->status = outcome_of(wait->event);
    return PENDING_FREE;
}

const char *pending_reason(enum pending_verdict verdict)
{
    switch (verdict) {
    case PENDING_HELD:
        return "it stands behind something that only the program can bring about";
    case PENDING_CANCELLED:
        return "it stands behind a user event that was given an error";
    case PENDING_IN_CALLBACK:
        return "it was enqueued from a callback";
    case PENDING_STALLED:
        return "a callback of the program's has not returned";
    case PENDING_FORKED:
        return "the process was forked from one that had used the driver";
    default:
        return "what it depends on is not known";
    }
}
