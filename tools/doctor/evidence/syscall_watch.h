/* Sees which files a driver asks the system for in vain. */
#pragma once

/* Returns in a child process, which should do the work and then end without a word. This one tells
 * what the child missed, and finishes. Where processes cannot be watched, it finishes at once. */
void watch_from_here(void);

/* Handles the signals that a program usually does, so that a driver's change to them shows. */
void watch_set_handlers(void);
