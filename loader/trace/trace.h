/* Records each call just before it reaches its driver. */
#pragma once

#include "api.h"
#include "settings.h"

/* The table that layers and programs call: the tracing one, or route_table if tracing is off. */
const struct api_table *trace_start(const struct settings *settings);

/* Writes the header that maps each tag to its driver. */
void trace_list_drivers(void);
