/* Starts every program that the command runs, and waits for it. Only a helper that speaks
 * probe/protocol.h starts otherwise, through os_child.h, which the library needs for its probe. */
#pragma once

#include "cause.h"

#include <stdbool.h>
#include <stdint.h>

#define CHILD_FOREVER UINT32_MAX

enum child_output {
    CHILD_OUTPUT_SHARED,
    CHILD_OUTPUT_TO_STDERR, /* keeps this command's stdout for its own report */
    CHILD_OUTPUT_READ,      /* stdout and stderr go to child_read_output; Linux only */
};

/* A zeroed one runs the program on this command's own terminal, with its variables. */
struct child_options {
    enum child_output output;
    const char *const *variables; /* replaces the environment; Linux only */
    bool is_detached; /* Ctrl+C and the end of this command leave it alone; Windows only */

    /* Windows only: gets the process's handle before its first instruction. */
    void (*prepare)(void *process, const void *context);
    const void *context;
};

struct child;

struct ending {
    bool is_over;
    bool has_crashed, was_interrupted;
    int status;
    const char *words; /* "crashed (…)" or "exited (…)" */
};

/* Looks for argv[0] as a shell would, and returns NULL if it cannot be started. Until the child is
 * over, Ctrl+C stops only the child. It inherits each descriptor or handle that allows that. */
struct child *child_try(const char *const *argv, const struct child_options *options,
                        struct cause *cause);

/* The same, but ends the command if it cannot. */
struct child *child_start(const char *const *argv, const struct child_options *options);

/* All that the child writes, in the pool. */
const char *child_read_output(struct child *child);

/* The ending is zeroed while the child still runs. */
struct ending child_wait(struct child *child, uint32_t milliseconds);

uint32_t child_id(const struct child *child);

/* Ends the child or one of its descendants at once. */
void child_kill(uint32_t id);
