/* The commands whose times are still to be read, in a list for each queue. Once read, they go to
 * the format and the profile, and their events are released.
 *
 * They are polled from the program's own calls, since callbacks are slow on some drivers and hold
 * the event's lock on others. But an event can keep its buffers and its context alive. So while the
 * program awaits a destructor's callback, each event is left to a callback and released at once.
 * No driver is called with our lock held. */
#pragma once

#include "timeline.h"

struct command;

/* These are reused but never freed. */
struct timed_queue {
    /* Set by whoever gets it, before any other thread can know the queue. */
    const char *device;
    bool is_in_order;
    size_t property_count; /* of those that the program gave, with their final zero */
    cl_queue_properties properties[EVENT_MOST_PROPERTIES];

    /* The rest belongs to timed_commands.c. */
    struct command *first, *last;
    atomic_uint unread; /* those in the list, being read, or left to a callback */
    unsigned unpolled;
    uint64_t polled_ns;
    bool is_retired, is_active, is_being_read, is_wanted_again;
    struct timed_queue *next, *next_active, *next_spare;
    struct timeline timeline;
};

/* NULL if memory is short. */
struct timed_queue *timed_new_queue(void);

/* For a queue that the program has released. Its commands are still read. */
void timed_retire_queue(struct timed_queue *queue);

/* Takes over a reference to the event of the call's command. `object` is the program's name for the
 * event, or NULL. If this returns false, the reference is still the caller's. */
bool timed_add(const struct trace_event *call, struct timed_queue *queue, cl_event event,
               struct trace_object *object, const struct device_span *span);

/* How many commands of a queue that is out of order may be found unfinished before the rest are
 * left for next time. */
enum timed_effort {
    TIMED_GLANCE = 4,
    TIMED_AFTER_WAIT = 256,
    TIMED_THOROUGHLY = INT32_MAX,
};

/* Reads what has finished, on every queue. It does nothing where drivers may not be asked. */
void timed_collect(struct trace_thread *thread, enum timed_effort effort);

/* The same before the totals are read. It gives callbacks that are due a moment to return. */
void timed_collect_all(struct trace_thread *thread);

/* Each counts up a pin, for pending/ to count down when the program's callback has returned. The
 * first keeps an event from being polled until then, and gives NULL if there is no need. */
atomic_uint *timed_pin_event(struct trace_object *event);
atomic_uint *timed_pin_destructor(void);

void timed_after_fork_in_child(void);
