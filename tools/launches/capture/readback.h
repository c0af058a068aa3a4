/* Reads a launch's memory, and stores it. */
#pragma once

#include "launch_memory.h"

/* Fills in each piece's `before` or `after`. Returns NULL, or why it cannot. */
const char *snapshot_take(struct scene *scene, bool is_after);
