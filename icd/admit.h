/* Admits a driver: opens it, shakes hands, and adds its platforms to the roster. */
#pragma once

#include "admit_platform.h"

/* Call it before the first driver, with all that will be admitted, in their order. `share` is
 * CLSHIM_ISOLATE_SHARE, or NULL. The list must last until admit_finish. */
void admit_begin(const struct candidates *list, const char *share);

/* Whatever these leave out is reported. For the starting thread only. */
void admit_driver(const struct candidate *candidate, const struct driver_options *options);

/* Call it after the last driver. If none has given a platform, it admits a library that is no ICD.
 */
void admit_finish(const struct driver_options *options);
