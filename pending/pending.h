/* The model of unfinished commands: whether one can finish without the program's help, and a wait
 * that does not hang where the program would not have.
 *
 * A command is held while it stands behind something that only the program can bring about: a user
 * event that is not set, a semaphore that nothing will signal yet, a fence of another API. It may
 * stand there through its wait list or through its queue. That goes for a queue that is out of
 * order too, since a driver is free to run such a queue in order.
 *
 * The model must see the program's calls, through calls.h or layer.h. Each library that links it
 * has its own. Any thread may call any function, and a fork needs no preparation. */
#pragma once

#include "api.h"
#include "verdict.h"

/* `below` is how the model calls the drivers. layer.h does this itself. */
void pending_start(const struct api_table *below);

/* The verdict on a command with this wait list, were it enqueued now. `queue` may be NULL, to ask
 * about the events alone. Another thread may hold the queue up a moment later, so never follow this
 * with a blocking call: enqueue without blocking, and use pending_wait. */
enum pending_verdict pending_judge(cl_command_queue queue, cl_uint count, const cl_event *events);

struct pending_wait {
    cl_command_queue queue;
    cl_event event; /* of a command that the caller has just enqueued there */

    /* Called once if the command takes some seconds, after which the wait goes on. May be NULL. */
    void (*on_slow)(void *context);
    void *context;

    cl_int status; /* set if the verdict is PENDING_FREE: CL_SUCCESS, or how the command failed */
};

/* Flushes the queues that the command needs, and waits for its end. With any verdict but
 * PENDING_FREE, the wait was not begun or was given up, and the command may still be to come. */
enum pending_verdict pending_wait(struct pending_wait *wait);

/* Call it before enqueueing a command that is not to be waited for, such as a kernel that polls.
 * The queue is then held until the program itself has waited for it. */
void pending_hold(cl_command_queue queue);

/* Call it when the program is given a function that enqueues and that the model will not see. From
 * then on, nothing is waited for while any user event is unset, and a wait flushes every queue. */
void pending_doubt(void);

/* Whether this thread is in a function that the program gave to a driver: a callback of any kind,
 * or a native kernel. */
bool pending_is_in_callback(void);

/* Whether any thread is. Asking about an event may then wait for that callback to return. */
bool pending_has_callback_running(void);

/* The reason in words that can follow "because". */
const char *pending_reason(enum pending_verdict verdict);
