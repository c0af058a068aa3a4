/* Judges the loader that programs get: whether there is one, and whether it is whole and new
 * enough. */
#pragma once

#include "doctor/evidence/loader_search.h"

void loaders_check(const struct found_loaders *loaders, bool is_in_environment);
