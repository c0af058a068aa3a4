/* Finds a driver that is registered twice, and a device that two drivers offer. */
#pragma once

#include "advice.h"

void duplicate_devices_check(const struct situation *situation);
