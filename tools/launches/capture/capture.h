/* One launch's capture, from its first read until its last command is over. */
#pragma once

#include "launch_file.h"
#include "readback.h"

struct capture {
    struct launch_file file;
    struct chain chain;
    struct readback readbacks[2]; /* for each side */
    cl_event launched;            /* the launch's own event, among the chain's; or NULL */
    cl_event end;                 /* of a marker behind a chain that was not waited for; or NULL */
    bool is_in_order;             /* its queue */

    /* For unfinished.c */
    struct capture *previous, *next, *next_claimed;
    bool is_claimed, is_due;
};

/* Stores a side whose reads are complete, unless that has been done or the launch is refused. It
 * makes no call to the driver. */
void capture_store(struct capture *capture, enum launch_side side);

/* The same for both sides as far as their commands succeeded, for a capture that was not waited
 * for. Each status is that of the last command up to there. */
struct capture_statuses {
    cl_int inputs, launch, outputs;
};

void capture_conclude(struct capture *capture, struct capture_statuses statuses);

/* Once its chain is over. */
struct capture_statuses capture_ask_statuses(const struct capture *capture);
void capture_free(struct capture *capture);
