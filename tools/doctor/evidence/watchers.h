/* Puts a watcher of system calls beside a trial or the user's program. Windows has none. */
#pragma once

#include <stdbool.h>

extern const bool watchers_exist;

/* Returns in a child process, which should do the trial and then end without a word. This one tells
 * what the child missed, and finishes. Where processes cannot be watched, it finishes at once. */
void watchers_watch_trial(void);

/* Has this process watched from now on, where that is allowed. The watcher writes a line of JSON to
 * the descriptor for all that it sees, which run_record.c reads. */
void watchers_watch_program(int channel);

/* Handles the signals that a program usually does, so that a driver's change to them shows. */
void watchers_set_handlers(void);
