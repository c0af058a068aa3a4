#include "stray_writes.h"

#include "launches/check/evidence/arguments.h"

enum {
    /* A kernel that writes with a stride may step over a pad's very last bytes. */
    FAR_END = 16 * 1024
};

static bool note_side(const struct zone *zone, struct byte_range pad, struct byte_range *known)
{
    const struct byte_range before = *known;

    if (memcmp(zone->sent + pad.from, zone->got + pad.from, pad.to - pad.from) == 0)
        return false;
    while (zone->sent[pad.from] == zone->got[pad.from])
        pad.from++;
    while (zone->sent[pad.to - 1] == zone->got[pad.to - 1])
        pad.to--;
    if (!known->to || pad.from < known->from)
        known->from = pad.from;
    if (pad.to > known->to)
        known->to = pad.to;
    return known->from != before.from || known->to != before.to;
}

bool stray_writes_note(const struct zones *zones, struct damage *damage)
{
    bool has_grown = false;

    for (size_t i = 0; i < zones->count; i++) {
        const struct zone *zone = &zones->items[i];

        for (enum part side = PART_BEFORE; side <= PART_AFTER; side++)
            has_grown |=
                note_side(zone, poison_trial_part_range(zone, side), &damage[i].sides[side]);
    }
    return has_grown;
}

static bool reaches_far_end(const struct zone *zone, struct byte_range changed)
{
    if (!changed.to)
        return false;
    return changed.from < FAR_END || changed.to > zone_whole(zone).to - FAR_END;
}

bool stray_writes_overflow(const struct zones *zones, const struct damage *damage)
{
    for (size_t i = 0; i < zones->count; i++) {
        for (enum part side = PART_BEFORE; side <= PART_AFTER; side++) {
            if (reaches_far_end(&zones->items[i], damage[i].sides[side]))
                return true;
        }
    }
    return false;
}

void stray_writes_judge(const struct zones *zones, const struct damage *damage,
                        struct finding_list *findings)
{
    for (size_t i = 0; i < zones->count; i++) {
        for (enum part side = PART_BEFORE; side <= PART_AFTER; side++) {
            const struct zone *zone = &zones->items[i];
            const struct byte_range changed = damage[i].sides[side];

            if (!changed.to)
                continue;

            struct finding finding = argument_finding(zones, zone, changed, FINDING_WRITES_OUTSIDE);
            finding.is_inexact = reaches_far_end(zone, changed);
            finding_list_add(findings, &finding);
        }
    }
}
