/* Judges the settings and how drivers are registered: files that loaders pass over, drivers that a
 * variable hides, and registrations that name the wrong place. */
#pragma once

#include "advice.h"

/* What the library said while it read the settings and found the drivers. */
void registrations_check_reports(const struct registered *registered);

/* The loaders' own variables. `seen` are the drivers that the programs in question find. */
void registrations_check_variables(const struct situation *situation,
                                   const struct candidates *seen);

/* Improves the finding for a driver whose library was not found. */
void registrations_mend(const struct situation *situation, const struct tried_driver *driver,
                        struct finding *finding);
