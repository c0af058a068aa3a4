/* Tells what a verdict rests on, each thing once. For clshim-probe only. */
#pragma once

#include "protocol.h"

enum {
    NEWS_LONGEST_NAME = 2048
};

/* At once, since the driver may be about to crash. Any thread of a driver may get here, and so may
 * its allocator or a signal's handler. A name that no message can hold is passed over. */
void news_tell(enum probe_kind kind, const char *name);
