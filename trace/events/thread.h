/* What the trace keeps for each thread. A record outlives its thread, and serves a later one. */
#pragma once

#include "forks.h"
#include "objects.h"
#include "os_thread.h"
#include "output/writer.h"
#include "stopwatch.h"

struct trace_thread {
    struct writer writer; /* first, so that thread_of can find the rest */

    /* Held by the thread from the start of a call to its end, and by whoever closes the window. */
    atomic_bool is_busy;

    /* Our own code is at work on this record. A call that comes meanwhile is from a signal handler,
     * or from a driver that we are asking, and gets the record `inner`. */
    atomic_bool is_in_use;
    bool is_inner;
    struct trace_thread *inner;

    uint32_t epoch; /* of the process */
    uint32_t pid, tid;
    struct trace_thread *next, *next_spare;
    char ids[48]; /* both, as text or as members of a JSON object */
    size_t ids_length;

    unsigned depth;          /* of calls, counting those that drivers and callbacks make */
    const void *made_inside; /* the last object that such a call created */
    uintptr_t readable_page; /* the last that was found so */
    struct stopwatch watch;
    struct object_cache cache;
};

bool threads_start(bool for_json);

static inline struct trace_thread *thread_of(struct writer *writer)
{
    return (struct trace_thread *)writer;
}

/* Whether a driver or a callback is under way further up the stack, and may hold locks. */
static inline bool thread_is_nested(const struct trace_thread *thread)
{
    return thread->depth > 1 || thread->is_inner;
}

static inline uint64_t thread_now_ns(struct trace_thread *thread)
{
    return thread->writer.now_ns = stopwatch_ns(&thread->watch);
}

static inline void thread_set_in_use(struct trace_thread *thread, bool is_in_use)
{
    atomic_signal_fence(memory_order_seq_cst);
    atomic_store_explicit(&thread->is_in_use, is_in_use, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

static inline bool thread_take(struct trace_thread *thread)
{
    if (atomic_load_explicit(&thread->is_in_use, memory_order_relaxed))
        return false;
    thread_set_in_use(thread, true);
    if (!thread->depth && atomic_exchange_explicit(&thread->is_busy, true, memory_order_acquire)) {
        thread_set_in_use(thread, false);
        return false;
    }
    thread->depth++;
    return true;
}

/* The slow halves of thread_enter and thread_resume. */
struct trace_thread *thread_find(void);
void thread_settle(struct trace_thread *thread);

/* A record for the calling thread, or NULL if memory is short. Pair it with thread_leave. */
static inline struct trace_thread *thread_enter(void)
{
    struct trace_thread *thread = os_thread_data();

    if (COMPILER_LIKELY(thread && forks_are_quiet(thread->epoch) && thread_take(thread)))
        return thread;
    return thread_find();
}

static inline void thread_leave(struct trace_thread *thread)
{
    if (--thread->depth == 0)
        atomic_store_explicit(&thread->is_busy, false, memory_order_release);
    thread_set_in_use(thread, false);
}

/* Between those two, these go around the program's own call, which may call in again or fork. */
static inline void thread_pause(struct trace_thread *thread)
{
    thread_set_in_use(thread, false);
}

static inline void thread_resume(struct trace_thread *thread)
{
    thread_set_in_use(thread, true);
    if (!COMPILER_LIKELY(forks_are_quiet(thread->epoch)))
        thread_settle(thread);
}

/* For exit: visits the writer of each thread that is not in a call, and keeps that thread out. */
void threads_visit_idle(void (*visit)(struct writer *));

void threads_after_fork_in_child(void);
