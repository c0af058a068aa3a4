#include "results.h"

#include "arguments.h"
#include "heap.h"

/* A byte's mark has a bit for each poison under which it differed, and this one if it then had a
 * value that no unset byte gets. */
#define POISON_BIT(poison) (1U << (poison))
#define NO_COPY POISON_BIT(POISONS)
#define ANY_POISON (NO_COPY - 1)

enum {
    BLOCK = 256
};

struct zone_results {
    unsigned char *base, *marks; /* by place */
    struct byte_range marked;    /* no mark lies outside it */
    struct byte_ranges left_unset;
};

bool results_open(struct results *results, struct zones *zones)
{
    *results = (struct results){.zones = zones};
    results->items = heap_zeroed(zones->count + 1, sizeof *results->items);
    if (!results->items)
        return false;
    for (size_t i = 0; i < zones->count; i++) {
        struct zone *zone = &zones->items[i];
        struct zone_results *own = &results->items[i];

        own->base = zone->got;
        own->marks = heap_zeroed(zone_whole(zone).to, 1);
        zone->got = heap_get(zone_whole(zone).to);
        if (!own->marks || !zone->got)
            return false;
    }
    return true;
}

void results_close(struct results *results)
{
    for (size_t i = 0; results->items && i < results->zones->count; i++) {
        free(results->items[i].base);
        free(results->items[i].marks);
        byte_ranges_free(&results->items[i].left_unset);
    }
    free(results->items);
}

/* The first place from `at` on where the two differ, or `end`. */
static size_t next_difference(const unsigned char *one, const unsigned char *other, size_t at,
                              size_t end)
{
    while (at < end && one[at] == other[at]) {
        at++;
        while (at % BLOCK == 0 && end - at >= BLOCK && memcmp(one + at, other + at, BLOCK) == 0)
            at += BLOCK;
    }
    return at;
}

static void mark_zone(const struct zone *zone, struct zone_results *own, enum poison poison,
                      const bool *is_unset_value)
{
    const struct byte_range inside = zone_inside(zone);

    for (size_t at = inside.from;
         (at = next_difference(own->base, zone->got, at, inside.to)) < inside.to; at++) {
        own->marks[at] |= POISON_BIT(poison);
        if (!is_unset_value[zone->got[at]])
            own->marks[at] |= NO_COPY;
        if (!own->marked.to || at < own->marked.from)
            own->marked.from = at;
        if (at >= own->marked.to)
            own->marked.to = at + 1;
    }
}

void results_mark(struct results *results, enum poison poison)
{
    bool is_unset_value[256];

    poison_list_unset_values(poison, is_unset_value);
    results->marked |= POISON_BIT(poison);
    for (size_t i = 0; i < results->zones->count; i++)
        mark_zone(&results->zones->items[i], &results->items[i], poison, is_unset_value);
}

static void narrow(struct zone_results *own)
{
    while (own->marked.from < own->marked.to && !own->marks[own->marked.from])
        own->marked.from++;
    while (own->marked.from < own->marked.to && !own->marks[own->marked.to - 1])
        own->marked.to--;
}

static void drop_copies(const struct zone *zone, struct zone_results *own, unsigned mark_of_copy)
{
    for (size_t at = own->marked.from; at < own->marked.to; at++) {
        size_t start = at;

        while (at < own->marked.to && own->marks[at] == mark_of_copy && own->base[at] == 0)
            own->marks[at++] = 0;
        byte_ranges_add(&own->left_unset, start - zone->pad, at - zone->pad);
    }
    narrow(own);
}

/* A kernel may compute on the fourth lane of a float3, and store that. */
static void drop_padding(const struct zones *zones, const struct zone *zone,
                         struct zone_results *own)
{
    size_t argument = zones_argument_at(zones, zone, own->marked.from);
    size_t start = zones_start_of(zones, argument);
    const struct argument_type *type = argument_type(zones, argument);

    for (size_t at = own->marked.from; at < own->marked.to; at++) {
        if (own->marks[at] && at >= start && type->is_padding[(at - start) % type->size])
            own->marks[at] = 0;
    }
    narrow(own);
}

static bool has_marks(const struct zone_results *own)
{
    return own->marked.from < own->marked.to;
}

void results_drop_harmless(struct results *results)
{
    for (size_t i = 0; i < results->zones->count; i++) {
        const struct zone *zone = &results->zones->items[i];
        struct zone_results *own = &results->items[i];

        drop_copies(zone, own, results->marked);
        if (has_marks(own))
            drop_padding(results->zones, zone, own);
    }
}

const struct byte_ranges *results_left_unset(const struct results *results, size_t zone)
{
    return &results->items[zone].left_unset;
}

static void note_unsteady(struct results *results, size_t zone, size_t place)
{
    if (results->unsteady_zone)
        return;
    results->unsteady_zone = &results->zones->items[zone];
    results->unsteady_place = place;
}

static void confirm_zone(struct results *results, size_t index, enum poison poison,
                         const bool *is_unset_value)
{
    const unsigned char *got = results->zones->items[index].got;
    struct zone_results *own = &results->items[index];

    for (size_t at = own->marked.from; at < own->marked.to; at++) {
        bool differs = got[at] != own->base[at];
        bool differed = own->marks[at] & POISON_BIT(poison);

        if (!(own->marks[at] & ANY_POISON))
            continue;
        if (differs != differed)
            note_unsteady(results, index, at);
        if (differs && poison == POISON_ZERO)
            own->marks[at] = 0;
        else if (!differs)
            own->marks[at] &= (unsigned char)~POISON_BIT(poison);
        else if (!is_unset_value[got[at]])
            own->marks[at] |= NO_COPY;
    }
}

void results_confirm(struct results *results, enum poison poison)
{
    bool is_unset_value[256];

    poison_list_unset_values(poison, is_unset_value);
    for (size_t i = 0; i < results->zones->count; i++)
        confirm_zone(results, i, poison, is_unset_value);
}

void results_begin_round(struct results *results)
{
    for (size_t i = 0; i < results->zones->count; i++) {
        struct zone_results *own = &results->items[i];

        for (size_t at = own->marked.from; at < own->marked.to; at++)
            own->marks[at] &= ANY_POISON;
        narrow(own);
    }
}

/* Where atomics choose the places, a byte may get a copy of an unset one in nearly every run, and
 * so have passed for a witness by getting something else once. */
void results_end_round(struct results *results)
{
    for (size_t i = 0; i < results->zones->count; i++) {
        struct zone_results *own = &results->items[i];

        for (size_t at = own->marked.from; at < own->marked.to; at++) {
            if (!own->marks[at] || own->marks[at] & NO_COPY || own->base[at] != 0)
                continue;
            if (own->marks[at] == results->marked)
                note_unsteady(results, i, at);
            if (results->unsteady_zone)
                own->marks[at] = 0;
        }
    }
}

bool results_were_marked(const struct results *results, enum poison poison)
{
    return results->marked & POISON_BIT(poison);
}

bool results_have_witness(const struct results *results, enum poison poison)
{
    for (size_t i = 0; i < results->zones->count; i++) {
        const struct zone_results *own = &results->items[i];

        for (size_t at = own->marked.from; at < own->marked.to; at++) {
            if (own->marks[at] & POISON_BIT(poison))
                return true;
        }
    }
    return false;
}

bool results_follow(const struct results *results, enum poison poison)
{
    for (size_t i = 0; i < results->zones->count; i++) {
        const struct zone_results *own = &results->items[i];
        const unsigned char *got = results->zones->items[i].got;
        size_t end = own->marked.to;

        for (size_t at = own->marked.from; (at = next_difference(own->base, got, at, end)) < end;
             at++) {
            if (own->marks[at] & POISON_BIT(poison))
                return true;
        }
    }
    return false;
}
