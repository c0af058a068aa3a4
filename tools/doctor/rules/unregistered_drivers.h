/* Judges the drivers that are on the disk, and that nothing registers. */
#pragma once

#include "advice.h"

/* `seen` are the drivers that the programs in question find. `environment` is the folder of an
 * active Python environment, or NULL. */
void unregistered_drivers_check(const struct situation *situation, const struct candidates *seen,
                                const char *environment);
