/* Runs a launch on Oclgrind, which prints each fault that it sees with its source line. The memory
 * is laid out so that it can see only the fault that is asked about. */
#pragma once

#include "zones.h"

/* Before the drivers are opened. `library` is NULL if Oclgrind can only be a registered driver. */
void simulation_prepare(const struct check_settings *settings, const char *library);

/* Returns NULL, or what went wrong. */
const char *simulation_run(const struct subject *subject, const struct check_settings *settings);
