/* Asks the loader that programs get for its platforms, and reports any difference from ours. */
#pragma once

#include "patient.h"

/* Does nothing if that loader is clshim, or `path` is NULL. */
void winner_compare(const char *path, const struct patients *patients);
