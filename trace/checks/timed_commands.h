/* The commands whose times are still to be read, in a list for each queue.
 *
 * They are polled from the program's own calls. A callback would be sooner, but some drivers hold
 * the event's lock while they call back. No driver is called with our lock held. */
#pragma once

#include "formats/format.h"

struct command;

/* These are reused but never freed. */
struct timed_queue {
    /* Set by whoever gets it, before any other thread can know the queue. */
    const char *device;
    bool is_in_order;
    size_t property_count; /* of those that the program gave, with their final zero */
    cl_queue_properties properties[EVENT_MOST_PROPERTIES];
    atomic_bool is_announced;

    /* The rest belongs to pending.c. */
    struct command *first, *last;
    atomic_uint unpolled;
    _Atomic uint64_t polled_ns;
    struct timed_queue *next, *next_spare;
};

/* NULL if memory is short. */
struct timed_queue *pending_new_queue(void);

/* For a queue that the program has released. Its commands stay pending. */
void pending_retire_queue(struct timed_queue *queue);

/* Takes over a reference to `event`. `object` is the program's name for it, or NULL. If this
 * returns false, the reference is still the caller's. */
bool pending_add(struct timed_queue *queue, const struct icd_platform *platform, cl_event event,
                 struct trace_object *object, const struct device_span *span);

/* Gets each command whose times have been read. */
typedef void pending_listener(struct trace_thread *thread, const struct device_span *span);

/* Reads what has finished, as far as the first command that has not. With no queue, those that
 * were retired. */
void pending_collect(struct trace_thread *thread, struct timed_queue *queue,
                     pending_listener *listener);

/* For exit: looks at every command. */
void pending_collect_all(struct trace_thread *thread, pending_listener *listener);

/* How many commands have not been read, or gave no times. */
uint64_t pending_missed(void);

/* Keeps an event's command from being polled while a callback of the program's may run for it.
 * Returns NULL if it is not pending; otherwise pass the result to the second. */
struct command *pending_hold(struct trace_object *event);
void pending_let_go(struct command *command);

void pending_after_fork_in_child(void);
