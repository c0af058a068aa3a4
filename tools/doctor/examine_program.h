/* clshim doctor --run: runs the user's program, and reports what that process saw. */
#pragma once

#include <stdbool.h>

/* Returns NULL, or why the program cannot be examined. If `keeps_stdout`, the program writes to
 * stderr instead. */
const char *doctor_program(char **argv, bool keeps_stdout);
