/* Runs the user's program as a child, on this command's own terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct child;

struct ending {
    bool is_over;
    bool has_crashed, was_interrupted;
    int status;
    const char *words; /* "crashed (…)" or "exited (…)" */
};

/* Ends the command if it cannot. Until the child is over, Ctrl+C stops only the child. If
 * `keeps_stdout`, what the child writes there goes to stderr instead. */
struct child *child_start(const char *const *argv, bool keeps_stdout);
struct ending child_wait(struct child *child, unsigned milliseconds);

uint32_t child_id(const struct child *child);

/* Ends the child or one of its descendants at once. */
void child_kill(uint32_t id);
