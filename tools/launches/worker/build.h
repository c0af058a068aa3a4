/* Builds a launch's program again. */
#pragma once

#include "launches/format/launch.h"
#include "replay_device.h"

/* The program is kept for later launches, and the caller does not release it. */
const char *build_program(const struct launch *launch, cl_program *program);

/* One unit alone, with more text after its source, for the caller to release. NULL if it has no
 * source or does not build. It is optimised even if the program was not. */
cl_program build_with_ending(const struct launch *launch, size_t unit, const char *ending);
