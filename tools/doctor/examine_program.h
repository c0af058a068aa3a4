/* clshim doctor --run: runs the user's program, and reports what that process saw. */
#pragma once

#include <stdbool.h>

struct program_request {
    char **argv;
    bool keeps_stdout; /* the program then writes to stderr instead */
    bool tries_remedies;
};

/* Returns NULL, or why the program cannot be examined. */
const char *examine_program(const struct program_request *request);
