/* One call as the trace sees it. call.c fills it in, and the formats only read it. */
#pragma once

#include "callbacks.h"
#include "tables/functions.h"
#include "tags.h"
#include "thread.h"
#include "verdict.h"

enum trace_served {
    TRACE_SERVED_DRIVER,
    TRACE_SERVED_STUB,
    TRACE_SERVED_FALLBACK,
    TRACE_SERVED_LOADER,
};

enum {
    EVENT_MOST_LOANS = PENDING_MOST_CHANGES + 1,
    EVENT_MOST_PROPERTIES = 32,
};

/* What the checks have put in place of the program's arguments, while the driver has the call. */
struct event_loans {
    unsigned count;
    struct {
        int index;
        uint64_t word;
    } replaced[EVENT_MOST_LOANS];

    /* One that the program did not ask for. It is released unless a check sets this to NULL. */
    cl_event event;
    size_t size;
    cl_queue_properties properties[EVENT_MOST_PROPERTIES];

    /* What a check must remember until the call is over. */
    struct timed_queue *retiring;
    atomic_uint *pin;
    struct pending_call pending;
    enum pending_verdict verdict; /* why CLSHIM_SYNC did not wait */
    bool is_timed_unasked, was_awaited;
    cl_int late_failure;
};

struct trace_event {
    size_t index; /* in trace_functions */
    const struct trace_function *function;
    const struct trace_param *params;
    uint64_t *args;

    struct trace_thread *thread;         /* NULL if nothing can be recorded */
    const struct icd_platform *platform; /* NULL if no listed one serves the call */
    const struct trace_tag *tag;
    enum trace_served served;
    bool is_shown;   /* the filter wants its function and its driver */
    bool has_failed; /* or has not returned yet: either way, pointers are in doubt */
    int lent_count;  /* the argument that the program left NULL and the trace filled, or -1 */

    /* What the function retains, releases or sets an argument of, as it was before the call. */
    struct trace_object *object;
    uint64_t object_id;

    uint64_t seq; /* only for a format that numbers calls */
    uint64_t start_ns;

    /* These are known once it has returned. */
    uint64_t duration_ns, result;
    cl_int status;

    struct event_loans loans; /* only for a function that a check follows */
};

/* An argument as a pointer, and cut to its own type's width. */
static inline void *event_pointer(const struct trace_event *call, int index)
{
    return (void *)(uintptr_t)call->args[index];
}

static inline uint64_t event_word(const struct trace_event *call, int index)
{
    if (call->params[index].size == 4)
        return (uint32_t)call->args[index];
    return call->args[index];
}

/* For a check: has a function that returns its status return this one. */
static inline void event_set_status(struct trace_event *call, cl_int status)
{
    call->result = (uint64_t)status;
    call->status = status;
    call->has_failed = status != CL_SUCCESS;
}

/* The name of a handle, or NULL. It lasts until the thread's next look-up. */
static inline const struct object_name *event_find(const struct trace_event *call,
                                                   const void *handle)
{
    return objects_find(&call->thread->cache, handle);
}

/* The same for the kernel that the call is about. */
static inline const struct object_name *event_kernel(const struct trace_event *call)
{
    int index = call->function->kernel;

    if (index < 0)
        return NULL;
    return event_find(call, event_pointer(call, index));
}
