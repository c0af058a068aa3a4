/* What the model knows of each queue, event, semaphore and command buffer that the program holds.
 * Call these with the model's lock. The model keeps no reference to the objects themselves. */
#pragma once

#include "api.h"
#include "holds.h"

struct record {
    const void *handle;
    unsigned references; /* the program's; 0 if its making was not seen */

    /* What holds up a queue's next command, an event's command, or a wait for a semaphore. */
    struct hold *hold;

    /* A queue counts its flushes. An event has the count from when its command was enqueued. */
    unsigned flushes;

    /* Of a queue: the calls that are enqueueing now, and whether another queue waits for a command
     * that is not flushed. */
    unsigned enqueueing;
    bool needs_flush, is_listed;
    bool was_flushed_unasked; /* by the model, since the program's last clFinish */
    struct record *next_to_flush;
    struct record *next_queue, **queue_link; /* in the list of all whose making was seen */

    bool is_exact;      /* an event whose hold is of its own command and earlier ones alone */
    uint8_t first_half; /* the role that a semaphore has seen without its counterpart, or 0 */

    /* An event's queue, or a command buffer's queues. */
    unsigned queue_count;
    cl_command_queue queues[];
};

struct record *records_find(const void *handle);

/* For a new object, with one reference. NULL if memory is short. */
struct record *records_add(const void *handle, unsigned queue_count,
                           const cl_command_queue *queues);

/* Makes a record if there is none. */
struct record *records_get(const void *handle);

void records_release(const void *handle);

void records_note_queue(struct record *queue);

/* Notes that a command depends on what the queue holds now. */
void records_need_flush(struct record *queue);
void records_need_all_flushed(void);

/* Takes the next queue that needs a flush off the list, or returns NULL. */
cl_command_queue records_next_to_flush(void);
