/* Judges the calls that failed in a program, and picks out the one that it ended on. */
#pragma once

#include "advice.h"
#include "doctor/evidence/run_monitor.h"

/* Adds the problems: the failures that the program did not get past, the latest first. Returns
 * whether there was any. */
bool failed_calls_check_last(const struct situation *situation, const struct run *run, char **argv);

/* Adds a remark for each failure that is not yet a problem. */
void failed_calls_check_rest(const struct run *run);
