/* Where programs get another loader than clshim, judges how its platforms differ from ours. */
#pragma once

#include "advice.h"

/* `theirs` is the trial in which the loader at `path` listed them. */
void other_loader_check(const struct situation *situation, const char *path,
                        const struct trial *theirs);
