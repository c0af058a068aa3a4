/* Brings a launch's memory to the host, on one side of the launch, through commands of a chain.
 * Functions that return a text return NULL, or why the launch cannot be captured. */
#pragma once

#include "chain.h"
#include "launch_memory.h"

enum {
    READBACK_MOST_COMMANDS = 2 /* for each piece and side */
};

/* A zeroed one is empty. */
struct readback {
    struct reading *readings; /* one for each piece */
    size_t count;
    struct block *block;
    cl_event done; /* the last read's; NULL if there is no memory */
};

/* With `may_map`, large buffers of a CPU are mapped in place of a copy, and readback_unmap must
 * come before anything that may write to them. */
const char *readback_enqueue(struct readback *readback, struct chain *chain,
                             const struct launch_memory *memory, bool may_map);

/* Once the reads are complete. It makes no call to the driver. */
const char *readback_store(struct readback *readback, struct launch_memory *memory,
                           enum launch_side side);

/* Returns whether anything was mapped. */
bool readback_unmap(struct readback *readback, struct chain *chain,
                    const struct launch_memory *memory);

/* Once the reads are over. */
void readback_free(struct readback *readback);
