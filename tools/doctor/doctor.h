/* clshim doctor: gathers evidence, has the rules judge it, and prints the report. */
#pragma once

#include "doctor/evidence/trial_child.h"

/* A command takes the arguments after its name, and returns the exit status. */
int command_doctor(char **args);
