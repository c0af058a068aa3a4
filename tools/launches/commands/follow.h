/* Replays launches in a child process, and in a new one after each that crashes or hangs. */
#pragma once

#include "launches/format/archive.h"
#include "launches/verdict/outcomes.h"

struct replay {
    struct archive archive;
    const char *drivers, *devices; /* NULL leaves the setting as it is */
    const char *ulps, *relative;
    unsigned limit_ms;
};

void follow_replay(const struct replay *replay, uint64_t first, uint64_t last,
                   struct outcomes *outcomes);
