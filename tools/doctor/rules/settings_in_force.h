/* The settings that apply, and the drivers and layers that they choose. */
#pragma once

#include "discovery/candidates.h"
#include "settings.h"

struct chosen {
    struct settings settings;
    struct candidates all, drivers, layers;
};

/* Adds the settings to the facts, and a finding for each mistake in them or in a registration. */
const struct chosen *chosen_read(void);

/* Adds only the settings' facts. */
void chosen_describe(const struct settings *settings);
