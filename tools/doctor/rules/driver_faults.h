/* Looks for the cause of whatever went wrong with a driver alone, and adds its findings. */
#pragma once

#include "doctor/evidence/tried_drivers.h"

void driver_faults_explain(struct tried_driver *patient, const struct tried_drivers *patients);

/* Adds to a problem's remedy the last resort, if there is a command for it. */
struct finding driver_faults_or_switch_off(struct finding finding, const char *command);
