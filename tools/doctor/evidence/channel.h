/* The pipe on which a program's log, its trace and its watcher report. Children inherit it, so it
 * needs no file, and no right that the program may give up. */
#pragma once

#include <stddef.h>

/* Makes it, once. Returns the number of the end that is written to. */
unsigned long channel_open(void);

/* The value of a setting that sends output there. */
const char *channel_setting(void);

/* Returns 0 if nothing came in that time. */
size_t channel_read(char *data, size_t room, unsigned milliseconds);
