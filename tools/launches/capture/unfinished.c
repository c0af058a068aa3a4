#include "unfinished.h"

#include "below.h"
#include "map.h"
#include "os_lock.h"
#include "os_process.h"

#include <stdatomic.h>

enum {
    MOST_CAPTURES = 4096,
    MOST_BYTES = 1 << 30, /* of inputs and outputs together */
};

/* Never held across a call to the driver, whose callbacks take it. */
static struct os_lock lock;

static struct capture *newest;
static struct map by_index; /* a callback may come when its capture is gone */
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

static void store_up_to(enum launch_side side, cl_int status, void *key)
{
    if (status != CL_COMPLETE)
        return;
    os_lock_take(&lock);

    struct capture *capture = map_get(&by_index, key);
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
    map_put(&by_index, key_of(capture), capture);
    count++;
    bytes += 2 * capture->file.memory.size;
    os_lock_drop(&lock);
}

void unfinished_add(struct capture *capture)
{
    cl_event inputs = capture->readbacks[LAUNCH_BEFORE].done;
    bool is_refused = capture->file.stage == LAUNCH_REFUSED;

    enter(capture);
    if (!is_refused && inputs)
        BELOW(clSetEventCallback)(inputs, CL_COMPLETE, on_inputs, key_of(capture));
    if (!is_refused)
        BELOW(clSetEventCallback)(capture->chain.last, CL_COMPLETE, on_outputs, key_of(capture));
    os_lock_take(&lock);
    capture->is_claimed = false;
    os_lock_drop(&lock);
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

static void collect(struct capture *capture)
{
    if (!chain_is_over(&capture->chain)) {
        os_lock_take(&lock);
        capture->is_claimed = false;
        os_lock_drop(&lock);
        return;
    }

    struct capture_statuses statuses = capture_ask_statuses(capture);
    os_lock_take(&lock);
    capture_conclude(capture, statuses);
    take_out(capture);
    os_lock_drop(&lock);
    capture_free(capture);
}

/* In a callback the driver may hold the lock of an event that this would ask about. */
void unfinished_collect(void)
{
    if (!count || pending_is_in_callback())
        return;
    for (struct capture *capture = claim_all(), *next; capture; capture = next) {
        next = capture->next_claimed;
        collect(capture);
    }
}

void unfinished_before_fork(void)
{
    os_lock_take(&lock);
}

void unfinished_after_fork(bool is_child)
{
    if (is_child) {
        newest = NULL;
        map_clear(&by_index);
        count = 0;
        bytes = 0;
    }
    os_lock_drop(&lock);
}
