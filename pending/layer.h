/* Shows the model every call that passes through a layer, those of extensions included. */
#pragma once

#include "api.h"

/* Call it first. It starts the model, and puts the model's hooks into `hooks`, where the layer may
 * then replace any with its own. The layer must make all its calls through the table that is
 * returned, in place of `below`: so the model also sees what the layer passes on, and the commands
 * that it adds. `count` is the number of slots that `below` has. */
const struct api_table *pending_layer_start(const struct api_table *below, size_t count,
                                            struct api_table *hooks);
