/* Gives a kernel its stored arguments, runs it, and reads its memory back. */
#pragma once

#include "replay_device.h"

/* One for each of the launch's memory, and then one for each argument. */
struct stage {
    const struct launch *launch;
    cl_kernel kernel;
    struct prop *memory, *arguments;
};

/* Give it the first two, and zero the rest. Clear it either way. */
const char *stage_run(struct stage *stage);

/* `data` has room for that memory. */
const char *stage_read(const struct stage *stage, size_t memory, char *data);
void stage_clear(struct stage *stage);
