#include "state.h"

#include "heap.h"
#include "os_lock.h"
#include "os_process.h"
#include "os_thread.h"

struct pending_state pending_state;

static struct os_lock lock;
static _Atomic uint32_t claimed_by, settled_by;

/* If another thread had the lock, what it guards may be half changed, and is left alone. */
static void start_in_child(void)
{
    if (!os_lock_recover(&lock)) {
        pending_state.records = (struct map){0};
        pending_state.first_queue = pending_state.first_to_flush = NULL;
        pending_state.is_incomplete = true;
    }
    pending_state.running = NULL;
    pending_state.is_forked = pending_state.has_had_queue;
}

/* By the process's id rather than a fork handler, which the host's own handlers might precede. */
static void notice_fork(void)
{
    uint32_t self = os_process_id();

    if (settled_by == self)
        return;
    if (atomic_exchange(&claimed_by, self) != self) {
        start_in_child();
        settled_by = self;
    }
    while (settled_by != self)
        os_yield();
}

bool state_lock(void)
{
    notice_fork();
    if (os_lock_take_patiently(&lock))
        return true;
    pending_state.is_incomplete = true;
    return false;
}

void state_unlock(void)
{
    os_lock_drop(&lock);
}

void *state_allocate(size_t size)
{
    void *memory = heap_zeroed(1, size);

    if (!memory)
        pending_state.is_incomplete = true;
    return memory;
}
