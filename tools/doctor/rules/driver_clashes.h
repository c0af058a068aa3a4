/* Tries together the drivers that load alone, and names those that break each other. */
#pragma once

#include "doctor/evidence/tried_drivers.h"

void driver_clashes_check(const struct tried_drivers *patients);
