#include "stray_reads.h"

#include "launches/check/evidence/arguments.h"
#include "launches/worker/kernel_traits.h"

/* How often the poisons are switched off and on before they are blamed. A byte that varies by
 * itself passes a round one time in four at most, and a buffer may have a billion of them. */
enum {
    STEADY_ROUNDS = 8,
    UNSTEADY_ROUNDS = 24,
};

/* A part that is to blame, in which the elements at fault are looked for. They are numbered by
 * their distance from the buffer or, in unset memory, from the first. */
struct search {
    const struct inquiry *inquiry;
    struct poison_trial trial;
    struct byte_range part;
    size_t start, element_size; /* of the argument */
    int64_t nearest_element;
    size_t count;
    bool has_given_up;
};

static void poison_all(const struct inquiry *inquiry, part_set parts)
{
    memset(inquiry->poisoned, parts, inquiry->zones->count);
}

static bool has_any_witness(const struct results *results)
{
    for (enum poison poison = POISON_NAN; poison < POISONS; poison++) {
        if (results_have_witness(results, poison))
            return true;
    }
    return false;
}

static unsigned rounds_needed(const struct results *results)
{
    if (results->unsteady_zone)
        return UNSTEADY_ROUNDS;
    return STEADY_ROUNDS;
}

/* Each round starts with another poison, so that a result which merely alternates cannot keep step
 * with one. */
static void confirm(const struct inquiry *inquiry)
{
    struct results *results = inquiry->results;

    poison_all(inquiry, ALL_PARTS);
    for (unsigned round = 0; round < rounds_needed(results) && has_any_witness(results); round++) {
        results_begin_round(results);
        for (unsigned i = 0; i < POISONS; i++) {
            const struct poison_trial trial = {.poison = (enum poison)((i + round) % POISONS),
                                               .poisoned = inquiry->poisoned,
                                               .round = 2 + round};

            if (trial.poison != POISON_ZERO && !results_were_marked(results, trial.poison))
                continue;
            if (poison_trial_run(inquiry->zones, &trial) == FATE_RAN)
                results_confirm(results, trial.poison);
        }
        results_end_round(results);
    }
}

static enum finding_effect effect_of(const struct inquiry *inquiry,
                                     const struct poison_trial *trial)
{
    enum fate fate = poison_trial_run(inquiry->zones, trial);

    if (fate == FATE_CRASHED)
        return EFFECT_CRASHES;
    if (fate == FATE_HUNG)
        return EFFECT_HANGS;
    if (fate == FATE_RAN && results_follow(inquiry->results, trial->poison))
        return EFFECT_CHANGES_RESULT;
    return EFFECT_NONE;
}

/* The places of the elements at these distances. */
static struct byte_range places_of(const struct search *search, size_t from, size_t to)
{
    int64_t first = search->nearest_element + (int64_t)from;

    if (search->trial.part == PART_BEFORE)
        first = search->nearest_element - (int64_t)to + 1;

    int64_t start = (int64_t)search->start + first * (int64_t)search->element_size;
    int64_t end = start + (int64_t)((to - from) * search->element_size);
    if (start < 0)
        start = 0;
    return byte_range_overlap((struct byte_range){(size_t)start, (size_t)end}, search->part);
}

static bool reads_any(struct search *search, size_t from, size_t to)
{
    search->has_given_up |= poison_trials_are_costly();
    if (search->has_given_up)
        return true;
    search->trial.range = places_of(search, from, to);
    return effect_of(search->inquiry, &search->trial) != EFFECT_NONE;
}

static bool reads_nearer(struct search *search, size_t distance)
{
    return reads_any(search, 0, distance);
}

static bool reads_none_from(struct search *search, size_t distance)
{
    return !reads_any(search, distance, search->count);
}

/* The least distance above `low` for which the test holds, as it does for `high`. It is mostly just
 * above, so the steps start small. */
static size_t least_distance(struct search *search, bool (*holds)(struct search *, size_t),
                             size_t low, size_t high)
{
    for (size_t step = 1; high - low > 1 && !search->has_given_up; step *= 2) {
        if (step > (high - low) / 2)
            step = (high - low) / 2;
        if (holds(search, low + step))
            high = low + step;
        else
            low += step;
    }
    return high;
}

static struct search search_in(const struct inquiry *inquiry, const struct poison_trial *trial)
{
    const struct zones *zones = inquiry->zones;
    struct search search = {.inquiry = inquiry,
                            .trial = *trial,
                            .part = poison_trial_part_range(trial->focus, trial->part)};
    size_t argument = zones_argument_at(zones, trial->focus, search.part.from);

    search.start = zones_start_of(zones, argument);
    search.element_size = argument_type(zones, argument)->size;

    int64_t start = (int64_t)search.start;
    int64_t first = finding_element_of((int64_t)search.part.from - start, search.element_size);
    int64_t last = finding_element_of((int64_t)search.part.to - 1 - start, search.element_size);
    search.count = (size_t)(last - first + 1);
    search.nearest_element = first;
    if (trial->part == PART_BEFORE)
        search.nearest_element = last;
    return search;
}

/* `trial` has its focus on the whole of the part. */
static void blame(const struct inquiry *inquiry, const struct poison_trial *trial,
                  enum finding_effect effect, struct finding_list *findings)
{
    struct search search = search_in(inquiry, trial);
    enum finding_kind kind = FINDING_READS_OUTSIDE;
    size_t near = least_distance(&search, reads_nearer, 0, search.count) - 1, far = search.count;

    if (search.has_given_up)
        near = 0;
    if (!reads_any(&search, far - 1, far))
        far = least_distance(&search, reads_none_from, near, far);
    if (trial->part == PART_UNSET)
        kind = FINDING_READS_UNSET;

    struct finding finding =
        argument_finding(inquiry->zones, trial->focus, places_of(&search, near, far), kind);
    finding.effect = effect;
    finding.is_inexact = search.has_given_up;
    if (kind == FINDING_READS_OUTSIDE && far == search.count)
        finding.is_inexact = true;
    finding_list_add(findings, &finding);
    inquiry->blamed[trial->focus - inquiry->zones->items] |= PART_BIT(trial->part);
}

static bool is_suspect(const struct inquiry *inquiry, enum poison poison)
{
    return poison == inquiry->fatal_poison || results_have_witness(inquiry->results, poison);
}

/* The trial that poisons the nth of all the zones' parts, besides those that are poisoned anyway.
 */
static struct poison_trial trial_of_part(const struct inquiry *inquiry, enum poison poison,
                                         size_t nth)
{
    struct poison_trial trial = {.poison = poison,
                                 .poisoned = inquiry->poisoned,
                                 .focus = &inquiry->zones->items[nth / PARTS],
                                 .part = (enum part)(nth % PARTS)};

    trial.range = poison_trial_part_range(trial.focus, trial.part);
    return trial;
}

/* Blames each part that has an effect by itself. Returns whether there is one. */
static bool blame_single_parts(const struct inquiry *inquiry, struct finding_list *findings)
{
    bool is_found = false;

    poison_all(inquiry, 0);
    for (size_t nth = 0; nth < inquiry->zones->count * PARTS; nth++) {
        for (enum poison poison = POISON_NAN; poison < POISONS; poison++) {
            const struct poison_trial trial = trial_of_part(inquiry, poison, nth);

            if (!trial.range.to || !is_suspect(inquiry, poison))
                continue;

            enum finding_effect effect = effect_of(inquiry, &trial);
            if (effect == EFFECT_CHANGES_RESULT)
                effect = effect_of(inquiry, &trial);
            if (effect == EFFECT_NONE)
                continue;
            blame(inquiry, &trial, effect, findings);
            is_found = true;
            break;
        }
    }
    return is_found;
}

/* A product of two stray integers needs both poisoned. This takes the poison from each part that
 * the effect can do without, and blames those that are left. */
static void blame_joint_parts(const struct inquiry *inquiry, enum poison poison,
                              struct finding_list *findings)
{
    const struct poison_trial whole = {.poison = poison, .poisoned = inquiry->poisoned, .round = 1};
    size_t count = inquiry->zones->count * PARTS;

    poison_all(inquiry, ALL_PARTS);
    for (size_t nth = 0; nth < count; nth++) {
        inquiry->poisoned[nth / PARTS] &= (part_set)~PART_BIT(nth % PARTS);
        if (trial_of_part(inquiry, poison, nth).range.to &&
            effect_of(inquiry, &whole) == EFFECT_NONE)
            inquiry->poisoned[nth / PARTS] |= PART_BIT(nth % PARTS);
    }

    enum finding_effect effect = effect_of(inquiry, &whole);
    for (size_t nth = 0; nth < count && effect != EFFECT_NONE; nth++) {
        const struct poison_trial trial = trial_of_part(inquiry, poison, nth);

        if (inquiry->poisoned[nth / PARTS] & PART_BIT(trial.part))
            blame(inquiry, &trial, effect, findings);
    }
}

static enum finding_atomics atomics_of(const struct launch *launch)
{
    if (launch_has_unit(launch, UNIT_IL) || launch_has_unit(launch, UNIT_BINARY))
        return ATOMICS_UNKNOWN;
    if (kernel_traits_of(launch).has_atomics)
        return ATOMICS_USED;
    return ATOMICS_NONE;
}

static void note_unsteady(const struct inquiry *inquiry, struct finding_list *findings)
{
    const struct results *results = inquiry->results;
    const struct byte_range place = {results->unsteady_place, results->unsteady_place + 1};
    struct finding note =
        argument_finding(inquiry->zones, results->unsteady_zone, place, FINDING_NOT_REPEATABLE);

    note.atomics = atomics_of(inquiry->zones->subject->launch);
    finding_list_add(findings, &note);
}

void stray_reads_judge(const struct inquiry *inquiry, struct finding_list *findings)
{
    enum poison suspect = POISON_NAN;

    confirm(inquiry);
    if (inquiry->results->unsteady_zone)
        note_unsteady(inquiry, findings);
    while (suspect < POISONS && !is_suspect(inquiry, suspect))
        suspect++;
    if (suspect < POISONS && !blame_single_parts(inquiry, findings))
        blame_joint_parts(inquiry, suspect, findings);
}
