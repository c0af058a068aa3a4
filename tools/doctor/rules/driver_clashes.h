/* Judges the drivers by their trials together, and names those that break each other. */
#pragma once

#include "advice.h"
#include "doctor/evidence/joint_trials.h"

void driver_clashes_check(const struct situation *situation, const struct joint_trials *together);
