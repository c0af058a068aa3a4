/* Tries together the drivers that load alone, and names those that break each other. */
#pragma once

#include "patient.h"

void company_try(const struct patients *patients);
