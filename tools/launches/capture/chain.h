/* The commands that a capture adds to a queue, each of which waits for the one before. None blocks.
 * The chain keeps every event until all are over, since PoCL aborts when it cancels a command whose
 * event has been released. One thread at a time may use a chain. */
#pragma once

#include "api.h"
#include "pending.h"

struct chain {
    cl_command_queue queue;

    /* What the next command must wait for: at first the program's list, and then `last`. */
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event last;

    cl_event *events; /* those of commands on other queues too */
    size_t count, room;
    size_t over; /* so many of the first are known to be over */
};

/* With room for so many events. False if memory is short. */
bool chain_reserve(struct chain *chain, size_t room);

/* Where the next enqueue is to put its event. */
cl_event *chain_slot(struct chain *chain);

/* Takes the status of that enqueue, and returns whether it succeeded. */
bool chain_link(struct chain *chain, cl_int status);

/* The same for a command that the next ones need not wait for. */
bool chain_keep(struct chain *chain, cl_int status);

/* Waits for the last command, as pending_wait does with the rest of `wait`. */
enum pending_verdict chain_wait(struct chain *chain, struct pending_wait *wait);

/* Whether all its commands have ended, well or not. */
bool chain_is_over(struct chain *chain);

/* CL_COMPLETE, a state before that, or an error. */
cl_int chain_status_of(cl_event event);

void chain_free(struct chain *chain);
