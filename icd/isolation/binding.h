/* Says how a driver that is not isolated is bound.
 *
 * Binding lazily is much the quicker. But a call that is still unbound goes to whatever has become
 * visible meanwhile: Clover ends up in the clang of conda's PoCL, which makes its libraries global
 * when it starts. So a driver is bound at once where two versions of one library are in sight. */
#pragma once

#include "closure.h"
#include "discovery/candidates.h"

/* RTLD_NOW or RTLD_LAZY, for the driver with this complete closure. It is never RTLD_NOW for one
 * that would not load that way. For the starting thread only. */
int binding_for(struct closure *closure, const struct candidate *candidate);

/* Call it after the last driver. */
void binding_forget(void);
