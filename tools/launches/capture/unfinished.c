#include "unfinished.h"

#include "below.h"
#include "heap.h"
#include "map.h"
#include "os_lock.h"
#include "os_process.h"
#include "os_thread.h"

#include <stdatomic.h>

enum {
    MOST_CAPTURES = 4096,
    MOST_BYTES = 1 << 30, /* of inputs and outputs together */
};

/* A marker that its own callback could not release, since the driver may have had it locked. */
struct ended {
    struct ended *next;
    cl_event marker;
};

/* A thread that is giving a user event an error. */
struct canceller {
    struct canceller *next;
    uint32_t thread;
};

/* Never held across a call to the driver, whose callbacks take it. */
static struct os_lock lock;

static api_clSetEventCallback set_callback;
static struct capture *newest;
static struct map by_index; /* a callback may come when its capture is gone */
static struct ended *_Atomic ended;
static struct canceller *cancellers;
static atomic_size_t count;
static _Atomic uint64_t bytes;

static void *key_of(const struct capture *capture)
{
    return (void *)(uintptr_t)capture->file.index; /* NOLINT(performance-no-int-to-ptr) */
}

static bool has_room(uint64_t size)
{
    return count < MOST_CAPTURES && bytes + 2 * size <= MOST_BYTES;
}

bool unfinished_has_room(uint64_t size)
{
    if (!has_room(size))
        unfinished_collect();
    return has_room(size);
}

/* Oldest first. No other thread frees one that is claimed, or uses its chain. */
static struct capture *claim_all(void)
{
    struct capture *claimed = NULL;

    os_lock_take(&lock);
    for (struct capture *capture = newest; capture; capture = capture->next) {
        if (capture->is_claimed)
            continue;
        capture->is_claimed = true;
        capture->next_claimed = claimed;
        claimed = capture;
    }
    os_lock_drop(&lock);
    return claimed;
}

static void take_out(struct capture *capture)
{
    if (capture->previous)
        capture->previous->next = capture->next;
    else
        newest = capture->next;
    if (capture->next)
        capture->next->previous = capture->previous;
    map_remove(&by_index, key_of(capture));
    count--;
    bytes -= 2 * capture->file.memory.size;
}

/* Gives up the claim, unless a callback has meanwhile found the capture over. */
static bool leave(struct capture *capture)
{
    os_lock_take(&lock);

    bool is_left = !capture->is_due;
    capture->is_claimed = !is_left;
    os_lock_drop(&lock);
    return is_left;
}

static void conclude(struct capture *capture)
{
    struct capture_statuses statuses = capture_ask_statuses(capture);

    os_lock_take(&lock);
    capture_conclude(capture, statuses);
    take_out(capture);
    os_lock_drop(&lock);
    capture_free(capture);
}

static void release_markers(void)
{
    os_lock_take(&lock);

    struct ended *first = atomic_exchange(&ended, NULL);
    os_lock_drop(&lock);
    while (first) {
        struct ended *next = first->next;

        BELOW(clReleaseEvent)(first->marker);
        free(first);
        first = next;
    }
}

/* During a callback the driver may hold the lock of an event that this would ask about. */
void unfinished_collect(void)
{
    if ((!count && !ended) || pending_has_callback_running())
        return;
    for (struct capture *capture = claim_all(), *next; capture; capture = next) {
        next = capture->next_claimed;
        if (chain_is_over(&capture->chain) || !leave(capture))
            conclude(capture);
    }
    release_markers();
}

/* PoCL cancels a whole chain within this call, with the locks of its events held, and tells their
 * callbacks that they are complete. So the thread is marked meanwhile, and ours do nothing. */
static cl_int cancel(cl_event event, cl_int error)
{
    struct canceller self = {.thread = os_thread_id()};

    os_lock_take(&lock);
    self.next = cancellers;
    cancellers = &self;
    os_lock_drop(&lock);

    cl_int status = BELOW(clSetUserEventStatus)(event, error);
    os_lock_take(&lock);
    for (struct canceller **link = &cancellers; *link; link = &(*link)->next) {
        if (*link == &self) {
            *link = self.next;
            break;
        }
    }
    os_lock_drop(&lock);
    return status;
}

static cl_int CL_API_CALL set_user_event(cl_event event, cl_int value)
{
    cl_int status;

    if (value < CL_COMPLETE)
        status = cancel(event, value);
    else
        status = BELOW(clSetUserEventStatus)(event, value);
    unfinished_collect();
    return status;
}

/* For a callback, with the lock held. NULL if there is nothing for it to do. */
static struct capture *capture_for(const void *key)
{
    for (const struct canceller *one = cancellers; one; one = one->next) {
        if (one->thread == os_thread_id())
            return NULL;
    }
    return map_get(&by_index, key);
}

static void store_up_to(enum launch_side side, cl_int status, void *key)
{
    if (status != CL_COMPLETE)
        return;
    os_lock_take(&lock);

    struct capture *capture = capture_for(key);
    if (capture)
        capture_store(capture, LAUNCH_BEFORE);
    if (capture && side == LAUNCH_AFTER)
        capture_store(capture, LAUNCH_AFTER);
    os_lock_drop(&lock);
}

static void CL_CALLBACK on_inputs(cl_event event, cl_int status, void *key)
{
    (void)event;
    store_up_to(LAUNCH_BEFORE, status, key);
}

static void CL_CALLBACK on_outputs(cl_event event, cl_int status, void *key)
{
    (void)event;
    store_up_to(LAUNCH_AFTER, status, key);
}

/* With the lock held. */
static void set_marker_aside(struct capture *capture)
{
    struct ended *entry = heap_get(sizeof *entry);

    if (entry) {
        *entry = (struct ended){ended, capture->end};
        ended = entry;
    }
    capture->end = NULL;
}

/* The chain's events keep the program's memory alive, and it may be waiting for a destructor. */
static void CL_CALLBACK on_end(cl_event event, cl_int status, void *key)
{
    (void)event, (void)status;
    os_lock_take(&lock);

    struct capture *capture = capture_for(key);
    bool is_ours = capture && !capture->is_claimed;
    if (is_ours)
        set_marker_aside(capture);
    if (capture) {
        capture->is_due = true;
        capture->is_claimed = true;
    }
    os_lock_drop(&lock);
    if (is_ours)
        conclude(capture);
}

static void collect_at_exit(void)
{
    if (!os_libraries_are_gone() && os_lock_take_patiently(&lock)) {
        os_lock_drop(&lock);
        unfinished_collect();
    }
}

static void enter(struct capture *capture)
{
    static atomic_bool has_exit_handler;

    /* One that is registered this late runs before the driver's own. */
    if (!atomic_exchange(&has_exit_handler, true))
        os_at_exit(collect_at_exit);
    os_lock_take(&lock);
    capture->is_claimed = true;
    capture->next = newest;
    if (newest)
        newest->previous = capture;
    newest = capture;
    if (key_of(capture))
        map_put(&by_index, key_of(capture), capture);
    count++;
    bytes += 2 * capture->file.memory.size;
    os_lock_drop(&lock);
}

void unfinished_add(struct capture *capture)
{
    cl_event inputs = capture->readbacks[LAUNCH_BEFORE].done;
    bool is_refused = capture->file.stage == LAUNCH_REFUSED;
    void *key = key_of(capture);

    enter(capture);
    if (!is_refused && inputs)
        set_callback(inputs, CL_COMPLETE, on_inputs, key);
    if (!is_refused)
        set_callback(capture->chain.last, CL_COMPLETE, on_outputs, key);
    if (capture->end)
        set_callback(capture->end, CL_COMPLETE, on_end, key);
    if (!leave(capture))
        conclude(capture);
}

void unfinished_add_hooks(const struct api_table *drivers)
{
    set_callback = API_IN(drivers, clSetEventCallback);
    HOOK(clSetUserEventStatus, set_user_event);
}

void unfinished_before_fork(void)
{
    os_lock_take(&lock);
}

void unfinished_after_fork(bool is_child)
{
    if (is_child) {
        newest = NULL;
        ended = NULL;
        cancellers = NULL;
        map_clear(&by_index);
        count = 0;
        bytes = 0;
    }
    os_lock_drop(&lock);
}
