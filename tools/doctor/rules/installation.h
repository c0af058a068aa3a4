/* Notices that an installation for the whole system has been undone. */
#pragma once

#include "doctor/evidence/installed_sites.h"

void installation_check(const struct site_faults *faults);
