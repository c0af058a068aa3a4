/* Builds a launch's program again, on the chosen device. */
#pragma once

#include "replay_device.h"

/* The program is kept for later launches, and the caller does not release it. So is a failure,
 * whose log is printed each time. */
const char *build_program(const struct launch *launch, cl_program *program);

/* The log of the last call of that, from its first error on; empty if it succeeded. */
const char *build_errors(void);

/* One unit alone, with more text after its source, for the caller to release. NULL if it has no
 * source or does not build. It is optimised even if the program was not. */
cl_program build_with_ending(const struct launch *launch, size_t unit, const char *ending);
