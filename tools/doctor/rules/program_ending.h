/* Judges how a program ended: where it crashed or hung, and why nothing was heard from it. */
#pragma once

#include "advice.h"
#include "doctor/evidence/dependencies.h"
#include "doctor/evidence/run_monitor.h"

/* Whether it ended in a driver or a call, and not in its own code. */
bool program_ending_is_in_opencl(const struct run *run);

/* Adds the problem of a crash, a hang or an exit from within a call. Returns whether there was one.
 */
bool program_ending_check(const struct situation *situation, const struct run *run,
                          const struct run_request *request);

/* Comes last, so that a program that failed is never without a problem. */
void program_ending_check_status(const struct run *run, const char *name);

/* For a program from which no report came. `file` has no files if it could not be read. */
void program_ending_check_silence(const struct run *run, const char *name,
                                  const struct dependencies *file);
