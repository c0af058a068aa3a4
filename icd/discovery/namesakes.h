/* Gives each driver a name that chooses it alone, and that a comma list can hold. This is done
 * before any driver is chosen or loaded, so that a name means the same under every setting. */
#pragma once

#include "candidates.h"

/* The second "pocl" becomes "pocl-2". One library that is registered twice under one name keeps
 * that name for both. */
void namesakes_number(struct candidates *list);
