/* The captures whose commands still wait in a queue, since their launch could not be waited for.
 * The driver's callbacks store their memory as soon as it is read. Not every driver calls back
 * after a failure, or before the program hears of the end, so the program's own calls look too. */
#pragma once

#include "capture.h"

/* Our callbacks are set through `drivers`, so that pending.h does not take them for the program's.
 */
void unfinished_add_hooks(const struct api_table *drivers);

/* Whether one more, with so many bytes of memory, stays within the stated limits. */
bool unfinished_has_room(uint64_t size);

/* Takes the capture over. */
void unfinished_add(struct capture *capture);

/* Concludes and frees those that are over. It costs next to nothing while there are none. */
void unfinished_collect(void);

/* Around a fork. The child drops them all, since they are its parent's. */
void unfinished_before_fork(void);
void unfinished_after_fork(bool is_child);
