/* Judges what is left when the drivers have been tried: a GPU that none offers, or no device at
 * all. */
#pragma once

#include "advice.h"

void unserved_gpus_check(const struct situation *situation);

/* Whether some GPU, or the whole machine, has no registered driver that could be its own. */
bool unserved_gpus_want_driver(const struct situation *situation);
