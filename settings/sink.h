/* A destination for the log or the trace. One that fails says so once, and then stays silent. */
#pragma once

#include "os_output.h"
#include "settings.h"

#include <stdatomic.h>

struct sink {
    struct os_output *output;
    char *path; /* NULL for stderr or a pipe */
    atomic_bool failed;
};

/* Opens the pipe or file that an OUTPUT setting names, with %p as the process id, or stderr. If
 * `folder` is not NULL, a POSIX path that is relative starts there. */
bool sink_open(struct sink *sink, const struct setting *setting, const char *folder);

/* Gives up on the sink, and says why if that is news. */
void sink_fail(struct sink *sink, const char *cause);

/* Writes one whole record. */
void sink_write(struct sink *sink, const char *record, size_t size);
