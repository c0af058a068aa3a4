/* The table below this layer, and the one that it fills in. */
#pragma once

#include "api.h"

extern const struct api_table *below_table;
extern struct api_table below_hooks;

#define BELOW(name) API_IN(below_table, name)

/* The assignment checks the function's type. */
#define HOOK(name, function) (below_hooks.slot[API_##name] = (api_fn)(api_##name){function})
