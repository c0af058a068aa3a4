/* Moves a launch's memory to the device and back at the least cost. Large buffers are kept from one
 * launch to the next, since fresh pages cost more than the work; and one that still has the right
 * contents is not written again. */
#pragma once

#include "kernel_run.h"

/* Gives each memory of the run its stored contents. */
const char *run_memory_load(struct kernel_run *run);

/* What one memory of the run holds. Only one view may be open at a time. */
struct run_memory_view {
    const char *data;
    struct store_name name; /* that a file with these contents has */
    cl_mem mapped;
};

const char *run_memory_open(const struct kernel_run *run, size_t memory,
                            struct run_memory_view *view);
void run_memory_close(const struct run_memory_view *view);
