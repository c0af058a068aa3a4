/* A trial: one run of a kernel with poison in some parts of its zones, and zeros in the others.
 * messages.h says how a worker outlives those that are fatal. */
#pragma once

#include "poison.h"
#include "zones.h"

/* The parts of a zone that are not the kernel's to read. */
enum part {
    PART_BEFORE,
    PART_AFTER,
    PART_UNSET,
    PARTS,
};

/* For each zone, a bit for each of its parts. */
typedef unsigned char part_set;

#define PART_BIT(part) (1U << (part))
#define ALL_PARTS (PART_BIT(PARTS) - 1)

struct poison_trial {
    enum poison poison;
    const part_set *poisoned;

    /* In this part, the range alone is poisoned. */
    const struct zone *focus; /* NULL for none */
    enum part part;
    struct byte_range range;

    unsigned round; /* tells apart trials that are alike */
};

/* Starts a launch. The list ends with NULL, and must last. */
void poison_trials_begin(char **fatal_trials);

/* After FATE_RAN, each zone has what was sent and got. */
enum fate poison_trial_run(struct zones *zones, const struct poison_trial *trial);

/* The same, but a fatal trial counts only if it is so again: the first time, an earlier launch may
 * have damaged the worker. */
enum fate poison_trial_run_twice(struct zones *zones, struct poison_trial trial);

/* Why the driver has refused a trial of this launch, or NULL. All later ones are then refused. */
const char *poison_trials_refusal(void);

/* Whether so many have been fatal that no more should be spent on details. */
bool poison_trials_are_costly(void);

/* The places of a part, from its first to its last; empty if the zone has none. */
struct byte_range poison_trial_part_range(const struct zone *zone, enum part part);
