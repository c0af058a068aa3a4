/* Looks for the cause of whatever went wrong with a driver alone, and adds its findings. */
#pragma once

#include "patient.h"

void causes_explain(struct patient *patient, const struct patients *patients);

/* Adds to a problem's remedy the last resort, if there is a command for it. */
struct finding causes_or_switch_off(struct finding finding, const char *command);
