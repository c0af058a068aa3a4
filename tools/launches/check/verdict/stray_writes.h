/* Finds writes outside a buffer: the bytes of a pad that a run has changed. */
#pragma once

#include "launches/check/evidence/poison_trial.h"
#include "launches/check/finding.h"

/* For one zone, the first to the last changed place of each pad. A zeroed one has none. */
struct damage {
    struct byte_range sides[PART_AFTER + 1];
};

/* Adds what the last run changed. `damage` has an item for each zone. Returns whether it grew. */
bool stray_writes_note(const struct zones *zones, struct damage *damage);

/* Whether a write reached the far end of a pad, and so may have gone on into anything. */
bool stray_writes_overflow(const struct zones *zones, const struct damage *damage);

void stray_writes_judge(const struct zones *zones, const struct damage *damage,
                        struct finding_list *findings);
