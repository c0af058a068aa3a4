/* The folder that this process captures into, kept to its size limit. Any thread may write to it.
 * What does not fit, under the limit or on the disk, stops nothing that is smaller. */
#pragma once

#include "launches/format/store.h"

/* Says on stderr why, if it cannot. */
bool folder_open(const char *path, uint64_t limit);

/* These return NULL, or why there is no room. The first asks whether a launch with so many bytes of
 * memory is worth trying. */
const char *folder_may_hold(uint64_t size);
const char *folder_put(enum store_kind kind, const struct store_name *name,
                       struct os_bytes contents);

/* Writes a launch under the next free index if `*index` is 0, and otherwise again. This is not
 * held to the limit. */
const char *folder_put_launch(uint64_t *index, const char *json);

/* Whether a reason is one of those that these functions give. */
bool folder_is_lack_of_room(const char *reason);

/* Counts a launch that did not fit, after which none of that size or more is tried. Returns whether
 * it is this process's first. */
bool folder_leave_out(uint64_t size);

/* Writes a line to stderr. */
void folder_complain(const char *pattern, ...) COMPILER_PRINTF(1, 2);
