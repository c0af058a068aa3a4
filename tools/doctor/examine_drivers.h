/* The part that every examination shares: the settings, and the drivers alone and together. */
#pragma once

#include "doctor/rules/advice.h"

/* Reads the settings and the registrations. No driver has been tried yet. */
struct situation examine_drivers_begin(void);

/* Judges the drivers that have been gathered. `seen` are those that the programs in question find.
 */
void examine_drivers_judge(const struct situation *situation, const struct candidates *seen);

/* "a test kernel ran correctly on 2 devices" */
const char *examine_drivers_scope(const struct situation *situation);
