#include "poison_trial.h"

#include "launches/worker/worker.h"
#include "os_thread.h"

#include <stdlib.h>

enum {
    /* A poison may become the bound of a loop. Such a run gets this long, and so many times as long
     * as the run with zeros took. */
    LEAST_LIMIT_MS = 5000,
    SLOWDOWN_ALLOWED = 50,

    COST_OF_CRASH = 1,
    COST_OF_HANG = 4,
    MOST_COST = 10,
};

static struct {
    char **fatal;
    const char *refusal;
    uint64_t longest_ms;
    unsigned cost;
} trials;

void poison_trials_begin(char **fatal_trials)
{
    trials.fatal = fatal_trials;
    trials.refusal = NULL;
    trials.longest_ms = 0;
    trials.cost = 0;
}

const char *poison_trials_refusal(void)
{
    return trials.refusal;
}

bool poison_trials_are_costly(void)
{
    return trials.cost >= MOST_COST;
}

struct byte_range poison_trial_part_range(const struct zone *zone, enum part part)
{
    const struct byte_ranges *unset = &zone->unset;

    if (part == PART_BEFORE)
        return (struct byte_range){0, zone->pad};
    if (part == PART_AFTER)
        return (struct byte_range){zone_inside(zone).to, zone_whole(zone).to};
    if (!unset->count)
        return (struct byte_range){0};
    return (struct byte_range){unset->items[0].from, unset->items[unset->count - 1].to};
}

static uint64_t key_of(const struct zones *zones, const struct poison_trial *trial)
{
    uint64_t facts[] = {0,           zones->layout.pad, zones->layout.is_apart, trial->poison,
                        trial->part, trial->range.from, trial->range.to,        trial->round};

    if (trial->focus)
        facts[0] = 1 + (uint64_t)(trial->focus - zones->items);
    return text_hash(text_hash(0, facts, sizeof facts), trial->poisoned, zones->count);
}

static enum fate known_fate(uint64_t key)
{
    for (char **word = trials.fatal; *word; word++) {
        if (**word && strtoull(*word + 1, NULL, 16) == key)
            return (enum fate)(**word - '0');
    }
    return FATE_RAN;
}

static void fill_part(struct zone *zone, size_t index, enum part part, enum poison poison,
                      struct byte_range range)
{
    if (part != PART_UNSET) {
        const struct poison_pattern pattern = poison_pattern(poison, POISON_IN_PAD, index);

        poison_fill(&pattern, zone->sent, range);
        return;
    }

    const struct poison_pattern pattern = poison_pattern(poison, POISON_IN_UNSET, index);
    for (size_t i = 0; i < zone->unset.count; i++)
        poison_fill(&pattern, zone->sent, byte_range_overlap(zone->unset.items[i], range));
}

static void fill_zone(struct zone *zone, size_t index, const struct poison_trial *trial)
{
    for (enum part part = 0; part < PARTS; part++) {
        bool is_focus = trial->focus && trial->focus == zone && trial->part == part;
        enum poison poison = POISON_ZERO;

        if (!is_focus && trial->poisoned[index] & PART_BIT(part))
            poison = trial->poison;
        fill_part(zone, index, part, poison, poison_trial_part_range(zone, part));
        if (is_focus)
            fill_part(zone, index, part, trial->poison, trial->range);
    }
}

static enum fate run_timed(struct zones *zones, enum poison poison, const char **fault)
{
    if (poison != POISON_ZERO)
        return zones_run(zones, LEAST_LIMIT_MS + SLOWDOWN_ALLOWED * trials.longest_ms, fault);

    uint64_t start = os_clock_ns();
    enum fate fate = zones_run(zones, 0, fault);
    trials.longest_ms = (os_clock_ns() - start) / 1000000;
    return fate;
}

static enum fate run(struct zones *zones, const struct poison_trial *trial, const char **fault)
{
    for (size_t i = 0; i < zones->count && !*fault; i++) {
        fill_zone(&zones->items[i], i, trial);
        *fault = zones_send(zones, i);
    }
    if (*fault)
        return FATE_REFUSED;

    enum fate fate = run_timed(zones, trial->poison, fault);
    if (fate != FATE_RAN)
        return fate;
    for (size_t i = 0; i < zones->count && !*fault; i++)
        *fault = zones_fetch(zones, i);
    if (*fault)
        return FATE_CRASHED; /* some drivers tell of a fault only at the next command */
    return FATE_RAN;
}

enum fate poison_trial_run(struct zones *zones, const struct poison_trial *trial)
{
    uint64_t key = key_of(zones, trial);
    enum fate fate = known_fate(key);
    char digits[24];
    struct text text = TEXT_IN(digits);

    if (trials.refusal)
        return FATE_REFUSED;
    if (fate == FATE_CRASHED)
        trials.cost += COST_OF_CRASH;
    if (fate == FATE_HUNG)
        trials.cost += COST_OF_HANG;
    if (fate != FATE_RAN)
        return fate;
    text_add_format(&text, "%llx", (unsigned long long)key);
    helper_tell((struct probe_message){.kind = MESSAGE_TRIAL, .fields = {text_string(&text)}});
    fate = run(zones, trial, &trials.refusal);
    if (fate == FATE_CRASHED || fate == FATE_HUNG) {
        /* The context is lost or busy, and on a GPU so may the whole driver be. */
        helper_tell((struct probe_message){
            .kind = MESSAGE_FATE, .number = fate, .fields = {trials.refusal}});
        _Exit(EXIT_FAILURE);
    }
    worker_tell_step("looking at its results");
    return fate;
}

enum fate poison_trial_run_twice(struct zones *zones, struct poison_trial trial)
{
    if (poison_trial_run(zones, &trial) == FATE_RAN)
        return FATE_RAN;
    trial.round++;
    return poison_trial_run(zones, &trial);
}
