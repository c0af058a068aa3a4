/* Notes what commands do to the program's memory: which bytes they set, how often they use it, and
 * on which queues. */
#pragma once

#include "known.h"

/* One end of a transfer, as the call gives it. It has an `object` or an `address`, or is none. */
struct uses_place {
    cl_mem object;
    const void *address; /* which may lie in SVM */
    size_t offset;
    const size_t *origin; /* in pixels for an image */
    size_t row_pitch, slice_pitch;
};

/* A command that writes `size` bytes or a `region`; with neither, all of its memory. */
struct uses_transfer {
    cl_command_queue queue;
    struct uses_place to, from;
    size_t size;
    const size_t *region;
    bool sets_nothing; /* an unmapping, whose bytes were counted when they were mapped */
    cl_uint wait_count;
    const cl_event *wait_list;
};

/* The first goes before the call, whose work may begin before it returns. The second goes after
 * one that succeeded. Both take the lock. */
void uses_begin_transfer(const struct uses_transfer *transfer);
void uses_end_transfer(const struct uses_transfer *transfer);

/* For new memory that nothing writes to but through calls that we see. It needs no lock. */
void uses_start_watching(struct known *object, bool is_set);

/* Counts all memory that exists as set, after a command that may have written anywhere. */
void uses_forget_unset(void);

/* The same for all memory that is yet to come, too. */
void uses_stop_watching(void);

/* The rest need the lock. This one is for a command that may write to all of the object. */
void uses_note_write(struct known *object, cl_command_queue queue);

/* Counts the uses of it and of all that shares its memory. */
uint64_t uses_count(const struct known *object);

/* The state of a whole buffer, image or allocation; or NULL if its bytes always count as set. */
struct unset *uses_unset(struct known *object);

/* After a wait for all that the queue held. */
void uses_forget_queue(struct known *root, cl_command_queue queue);
