/* The folder that this process captures into, kept to its size limit. One thread at a time may
 * put launches in it. */
#pragma once

#include "launches/format/store.h"

/* Says on stderr why, if it cannot. */
bool folder_open(const char *path, uint64_t limit);

/* NULL while the capture goes on, and afterwards why it has stopped. */
const char *folder_stop_reason(void);

/* Whether so many bytes could ever be stored. If not, the capture stops. */
bool folder_may_hold(size_t size);

/* Whether there is room for one more launch. If not, the capture stops. */
bool folder_has_room(void);

/* False if that has stopped the capture. */
bool folder_put(enum store_kind kind, const struct store_name *name, struct os_bytes contents);

/* Writes a launch under the next free number if `*index` is 0, and otherwise again. This works even
 * when the capture has stopped. */
void folder_put_launch(uint64_t *index, const char *json);

void folder_complain(const char *words, const char *detail);
