/* Replays launches in a worker, and gathers the outcomes. */
#pragma once

#include "launches/verdict/outcomes.h"
#include "request.h"

struct replay {
    struct archive archive;
    struct follow_place place;
    struct tolerance tolerance;
};

void replays_run(const struct replay *replay, uint64_t first, uint64_t last,
                 struct outcomes *outcomes);
