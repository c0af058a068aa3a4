/* Adds up the times of this process's commands and builds, and writes them as a table. */
#pragma once

#include "formats/format.h"

/* A command counts as missed from the first of these until the second, which may never come. */
void profile_expect_command(void);
void profile_add_command(const struct device_span *span);

void profile_add_build(const struct trace_event *call);

void profile_write(struct trace_thread *thread);

/* Writes as much of the rows so far as fits in `room`, as JSON and a zero. Returns the size of the
 * whole, or 0 if it cannot be had. */
size_t profile_as_json(char *out, size_t room);

void profile_after_fork_in_child(void);
