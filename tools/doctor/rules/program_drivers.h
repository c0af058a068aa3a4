/* Judges how each driver fared in the user's program, beside how it fares alone. */
#pragma once

#include "advice.h"
#include "doctor/evidence/rerun_trials.h"

/* What the system refused them there, and how the program differs from a trial. */
void program_drivers_check_circumstances(const struct situation *situation, struct run *run,
                                         const char *name);

/* What the library said of them there. */
void program_drivers_check_reports(const struct situation *situation, const struct run *run);

/* What came of --try. */
void program_drivers_check_reruns(const struct situation *situation, const struct reruns *reruns,
                                  char **argv);
