/* Prints reports, a line each, as CLSHIM_LOG and CLSHIM_LOG_FILE ask. */
#pragma once

#include "settings.h"

void log_start(const struct settings *settings);
