/* Finds reads of what is outside a buffer or unset: the parts whose poison the results follow. */
#pragma once

#include "launches/check/evidence/poison_trial.h"
#include "launches/check/evidence/results.h"
#include "launches/check/finding.h"

struct inquiry {
    struct zones *zones;
    struct results *results; /* marked, and rid of what is harmless */

    /* A poison that was fatal when all parts had it, or POISON_ZERO. */
    enum poison fatal_poison;

    /* Each has an item for each zone. The first is the inquiry's to work in. */
    part_set *poisoned, *blamed;
};

/* Also notes a kernel whose results vary by themselves. */
void stray_reads_judge(const struct inquiry *inquiry, struct finding_list *findings);
