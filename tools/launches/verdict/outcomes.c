#include "outcomes.h"

#include "common/pool.h"

#include <stdlib.h>

bool outcomes_is_fault(enum verdict verdict)
{
    return verdict < VERDICT_IMPRECISE;
}

static bool is_worse_difference(const struct difference *one, const struct difference *other)
{
    if (one->grade != other->grade)
        return one->grade > other->grade;
    if (one->error != other->error)
        return one->error > other->error;
    return one->count > other->count;
}

/* Returns false if the new one is no worse than any that is there. */
static bool drop_mildest(struct outcome *outcome, const struct difference *newcomer)
{
    struct named_difference *list = outcome->differences;
    size_t mildest = 0;

    for (size_t i = 1; i < outcome->difference_count; i++) {
        if (!is_worse_difference(&list[i].facts, &list[mildest].facts))
            mildest = i;
    }
    if (!is_worse_difference(newcomer, &list[mildest].facts))
        return false;
    outcome->difference_count--;
    memmove(&list[mildest], &list[mildest + 1],
            (outcome->difference_count - mildest) * sizeof *list);
    return true;
}

void outcomes_add_difference(struct outcome *outcome, const struct named_difference *difference)
{
    struct named_difference *list = outcome->differences;

    if (outcome->difference_count == OUTCOMES_MOST_DIFFERENCES &&
        !drop_mildest(outcome, &difference->facts))
        return;

    size_t at = outcome->difference_count++;
    for (; at && list[at - 1].facts.grade < difference->facts.grade; at--)
        list[at] = list[at - 1];
    list[at] = *difference;
}

static struct difference worst_difference(const struct outcome *outcome)
{
    struct difference worst = {0};

    for (size_t i = 0; i < outcome->difference_count; i++) {
        if (is_worse_difference(&outcome->differences[i].facts, &worst))
            worst = outcome->differences[i].facts;
    }
    return worst;
}

/* Of two that are as bad, the earlier is the more likely cause. */
static bool is_worse(const struct outcome *one, const struct outcome *other)
{
    const struct difference mine = worst_difference(one), theirs = worst_difference(other);

    if (one->verdict != other->verdict)
        return one->verdict < other->verdict;
    if (is_worse_difference(&mine, &theirs))
        return true;
    return !is_worse_difference(&theirs, &mine) && one->place < other->place;
}

/* The pool holds each array that has been outgrown, which together are less than the last. */
static void *with_room_for_one_more(void *pointers, size_t count)
{
    if (count & (count - 1))
        return pointers;

    void *larger = must(calloc(2 * count + 1, sizeof(void *)));
    if (count)
        memcpy(larger, pointers, count * sizeof(void *));
    return larger;
}

static void remember(struct map *map, const char *name, void *value)
{
    if (!map_put_name(map, name, value))
        must(NULL);
}

void outcomes_add(struct outcomes *outcomes, const struct outcome *outcome)
{
    struct map *kernels = &outcomes->by_kernel[outcome->verdict];
    struct outcome *listed = map_get_name(kernels, outcome->kernel);

    outcomes->counts[outcome->verdict]++;
    if (outcome->verdict == VERDICT_AGREES)
        return;
    if (listed) {
        uint64_t others = listed->others + 1;

        if (is_worse(outcome, listed))
            *listed = *outcome;
        listed->others = others;
        return;
    }
    listed = must(malloc(sizeof *listed));
    *listed = *outcome;
    remember(kernels, listed->kernel, listed);
    outcomes->listed = with_room_for_one_more(outcomes->listed, outcomes->listed_count);
    outcomes->listed[outcomes->listed_count++] = listed;
}

void outcomes_add_time(struct outcomes *outcomes, const char *kernel, uint64_t nanoseconds)
{
    struct timing *timing = map_get_name(&outcomes->timings_by_kernel, kernel);

    if (!timing) {
        timing = must(malloc(sizeof *timing));
        *timing = (struct timing){.kernel = format("%s", kernel), .least_ns = nanoseconds};
        remember(&outcomes->timings_by_kernel, timing->kernel, timing);
        outcomes->timings = with_room_for_one_more(outcomes->timings, outcomes->timing_count);
        outcomes->timings[outcomes->timing_count++] = timing;
    }
    timing->launches++;
    timing->total_ns += nanoseconds;
    if (nanoseconds < timing->least_ns)
        timing->least_ns = nanoseconds;
}

void outcomes_revise(struct outcomes *outcomes, struct outcome *listed, enum verdict verdict)
{
    outcomes->counts[listed->verdict] -= 1 + listed->others;
    outcomes->counts[verdict] += 1 + listed->others;
    listed->verdict = verdict;
}

static int compare_outcomes(const void *one, const void *other)
{
    const struct outcome *left = *(struct outcome *const *)one;
    const struct outcome *right = *(struct outcome *const *)other;

    return is_worse(right, left) - is_worse(left, right);
}

static int compare_timings(const void *one, const void *other)
{
    uint64_t left = (*(struct timing *const *)one)->total_ns;
    uint64_t right = (*(struct timing *const *)other)->total_ns;

    return (left < right) - (left > right);
}

void outcomes_rank(struct outcomes *outcomes)
{
    if (outcomes->listed_count)
        qsort(outcomes->listed, outcomes->listed_count, sizeof(void *), compare_outcomes);
    if (outcomes->timing_count)
        qsort(outcomes->timings, outcomes->timing_count, sizeof(void *), compare_timings);
}
