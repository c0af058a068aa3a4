/* Finds a device that two drivers offer. */
#pragma once

#include "patient.h"

void twins_find(const struct patients *patients);
