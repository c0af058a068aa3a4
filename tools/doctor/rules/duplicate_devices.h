/* Finds a device that two drivers offer. */
#pragma once

#include "doctor/evidence/tried_drivers.h"

void duplicate_devices_check(const struct tried_drivers *patients);
