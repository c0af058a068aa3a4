/* Asks the loader that programs get for its platforms, and reports any difference from ours. */
#pragma once

#include "doctor/evidence/tried_drivers.h"

/* Does nothing if that loader is clshim, or `path` is NULL. */
void other_loader_check(const char *path, const struct tried_drivers *patients);
