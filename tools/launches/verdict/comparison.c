#include "comparison.h"

#include "heap.h"

#include <float.h>
#include <math.h>

enum {
    MEDIAN_SAMPLES = 8192,
    RARE = 8,            /* at most one element in so many may be rounded the other way */
    FEWEST_FOR_BIAS = 8, /* of differing elements */
    FEW_SMALL_VALUES = 64,
};

static const double wrong_error = 1e-2;

/* For each size of floating-point number. */
static const struct limits {
    uint64_t ulps;    /* values this near agree, whatever their size */
    double imprecise; /* the error above which they do not agree */
    double bias;      /* the mean error in one direction above which they are wrong */
    double smallest;  /* the least normal value, below which a device may give zero */
} limits_by_size[] = {
    [2] = {2, 1e-3, 5e-3, 0x1p-14},
    [4] = {TOLERANCE_USUAL_ULPS, 1e-5, 1e-3, FLT_MIN},
    [8] = {TOLERANCE_USUAL_ULPS, 1e-12, 1e-3, DBL_MIN},
};

struct walk {
    const struct comparison *comparison;
    struct element element;
    size_t count, stride; /* the count takes in padding */

    /* From the survey. */
    uint64_t written, differing, first_written, last_written;
    uint64_t rewritten; /* of those that differ, how many the capture left as they were */
    double median;
};

/* One element of both results. */
struct pair {
    uint64_t index, captured, replayed;
};

static double larger(double one, double other)
{
    if (one > other)
        return one;
    return other;
}

static size_t place_of(const struct walk *walk, uint64_t index)
{
    return walk->element.offset + (size_t)index * walk->stride;
}

static bool is_padding(const struct walk *walk, uint64_t index)
{
    return walk->element.has_padding && index % 4 == 3;
}

static bool has_changed(struct result result, size_t at, size_t size)
{
    return !result.before ||
           elements_bits_at(result.before + at, size) != elements_bits_at(result.after + at, size);
}

bool comparison_is_written(const struct comparison *comparison, size_t at, size_t size)
{
    return has_changed(comparison->captured, at, size) ||
           has_changed(comparison->replayed, at, size);
}

static bool is_written(const struct walk *walk, uint64_t index)
{
    return !is_padding(walk, index) &&
           comparison_is_written(walk->comparison, place_of(walk, index), walk->element.size);
}

/* Moves to the first element from `pair->index` on that was written, and has other bits. */
static bool find_differing(const struct walk *walk, struct pair *pair)
{
    const char *captured = walk->comparison->captured.after;
    const char *replayed = walk->comparison->replayed.after;

    for (uint64_t index = pair->index; index < walk->count; index++) {
        uint64_t one = elements_bits_at(captured + place_of(walk, index), walk->element.size);
        uint64_t other = elements_bits_at(replayed + place_of(walk, index), walk->element.size);

        if (one != other && is_written(walk, index)) {
            *pair = (struct pair){index, one, other};
            return true;
        }
    }
    return false;
}

static double value_of(const struct walk *walk, uint64_t bits)
{
    return elements_value(&walk->element, bits);
}

static uint64_t distance_of(const struct walk *walk, struct pair pair)
{
    return elements_distance(&walk->element, pair.captured, pair.replayed);
}

static double relative_error(double captured, double replayed)
{
    if (captured == replayed)
        return 0;
    if (!isfinite(captured) || !isfinite(replayed) || captured == 0)
        return INFINITY;
    return fabs((replayed - captured) / captured);
}

/* Positive if the replayed value is the greater. Halving keeps the largest doubles finite. */
static double signed_error(const struct walk *walk, struct pair pair)
{
    double captured = value_of(walk, pair.captured), replayed = value_of(walk, pair.replayed);
    double scale = larger(fabs(captured), fabs(replayed)) / 2 + walk->median / 2;

    if (!isfinite(captured) || !isfinite(replayed))
        return 1;
    if (scale == 0)
        return 0;
    return (replayed / 2 - captured / 2) / scale;
}

/* Whether two elements agree whatever the rest of the memory holds. */
static bool is_near(const struct walk *walk, struct pair pair)
{
    const struct tolerance *tolerance = &walk->comparison->tolerance;
    const uint64_t distance = distance_of(walk, pair);

    if (walk->element.class != ELEMENT_FLOAT)
        return distance == 0 || (distance == 1 && walk->element.is_rounded && tolerance->is_users &&
                                 tolerance->ulps);

    double captured = value_of(walk, pair.captured), replayed = value_of(walk, pair.replayed);
    if (!isfinite(captured) || !isfinite(replayed))
        return captured == replayed || (isnan(captured) && isnan(replayed));
    if (!tolerance->is_users)
        return distance <= limits_by_size[walk->element.size].ulps;
    return distance <= tolerance->ulps || relative_error(captured, replayed) <= tolerance->relative;
}

static bool is_all_near(const struct walk *walk)
{
    for (struct pair pair = {0}; find_differing(walk, &pair); pair.index++) {
        if (!is_near(walk, pair))
            return false;
    }
    return true;
}

/* A launch that writes what was there already, as for a still video, seems to write only where the
 * drivers differ. */
static bool writes_unseen(const struct walk *walk)
{
    return 2 * walk->rewritten >= walk->differing;
}

static uint64_t total_of(const struct walk *walk)
{
    if (walk->element.has_padding)
        return walk->count - walk->count / 4;
    return walk->count;
}

/* The elements that the kernel is taken to have written. */
static uint64_t population_of(const struct walk *walk)
{
    if (writes_unseen(walk))
        return total_of(walk);
    return walk->written;
}

static int compare_doubles(const void *one, const void *other)
{
    double left = *(const double *)one, right = *(const double *)other;

    return (left > right) - (left < right);
}

/* Of the captured values that are finite and not zero. When the samples fill their room, every
 * third is kept: unlike every second, that favours no lane of a vector. */
static double median_magnitude(const struct walk *walk)
{
    static double samples[MEDIAN_SAMPLES];
    const char *captured = walk->comparison->captured.after;
    size_t count = 0;
    uint64_t step = 1, seen = 0;

    for (uint64_t index = walk->first_written; index <= walk->last_written; index++) {
        if (is_padding(walk, index) || !(writes_unseen(walk) || is_written(walk, index)))
            continue;

        uint64_t bits = elements_bits_at(captured + place_of(walk, index), walk->element.size);
        double magnitude = fabs(value_of(walk, bits));
        if (magnitude == 0 || !isfinite(magnitude) || seen++ % step)
            continue;
        if (count == MEDIAN_SAMPLES) {
            for (count = 0; 3 * count < MEDIAN_SAMPLES; count++)
                samples[count] = samples[3 * count];
            step *= 3;
        }
        samples[count++] = magnitude;
    }
    if (!count)
        return 0;
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(count - 1) / 2];
}

static void survey(struct walk *walk)
{
    for (uint64_t index = 0; index < walk->count; index++) {
        if (!is_written(walk, index))
            continue;
        if (!walk->written++)
            walk->first_written = index;
        walk->last_written = index;
    }
    for (struct pair pair = {0}; find_differing(walk, &pair); pair.index++) {
        walk->differing++;
        if (!has_changed(walk->comparison->captured, place_of(walk, pair.index),
                         walk->element.size))
            walk->rewritten++;
    }
    walk->median = median_magnitude(walk);
}

static void note(const struct walk *walk, struct pair pair, struct difference *found)
{
    double relative = relative_error(value_of(walk, pair.captured), value_of(walk, pair.replayed));
    double error = fabs(signed_error(walk, pair));

    if (!found->count++) {
        found->first = found->worst = pair.index;
        found->captured = pair.captured;
        found->replayed = pair.replayed;
    }
    if (error > found->error) {
        found->error = error;
        found->worst = pair.index;
    }
    if (distance_of(walk, pair) > found->distance)
        found->distance = distance_of(walk, pair);
    found->relative = larger(found->relative, relative);
}

static struct difference graded(struct difference found, enum grade grade, enum rule rule)
{
    found.grade = grade;
    found.rule = rule;
    return found;
}

static struct difference all_that_are_not_near(const struct walk *walk)
{
    struct difference found = {0};

    for (struct pair pair = {0}; find_differing(walk, &pair); pair.index++) {
        if (!is_near(walk, pair))
            note(walk, pair, &found);
    }
    return graded(found, GRADE_WRONG, RULE_SIZE);
}

static bool is_flushed(const struct walk *walk, struct pair pair)
{
    double captured = fabs(value_of(walk, pair.captured));
    double replayed = fabs(value_of(walk, pair.replayed));
    double smallest = limits_by_size[walk->element.size].smallest;

    return (captured == 0 && replayed < smallest) || (replayed == 0 && captured < smallest);
}

/* Sums of errors: with their signs, with those of the values, and without. */
struct drift {
    double upward, outward, either_way;
};

static void add_drift(struct drift *drift, double captured, double error)
{
    drift->upward += error;
    if (captured < 0)
        drift->outward -= error;
    else
        drift->outward += error;
    drift->either_way += fabs(error);
}

/* Rounding errs both ways, while a wrong factor or term errs in one. */
static bool is_biased(const struct walk *walk, struct drift drift)
{
    double bias = larger(fabs(drift.upward), fabs(drift.outward));
    uint64_t population = walk->written;

    if (writes_unseen(walk))
        population = walk->last_written - walk->first_written + 1;
    return walk->differing >= FEWEST_FOR_BIAS && bias > 0.75 * drift.either_way &&
           bias > limits_by_size[walk->element.size].bias * (double)population;
}

static struct difference grade_floats(const struct walk *walk)
{
    struct difference wrong = {0}, imprecise = {0}, small = {0};
    struct drift drift = {0};

    for (struct pair pair = {0}; find_differing(walk, &pair); pair.index++) {
        if (is_near(walk, pair))
            continue;

        double captured = value_of(walk, pair.captured), error = signed_error(walk, pair);
        if (is_flushed(walk, pair)) {
            note(walk, pair, &small);
            continue;
        }
        if (fabs(error) > wrong_error)
            note(walk, pair, &wrong);
        else if (fabs(error) > limits_by_size[walk->element.size].imprecise)
            note(walk, pair, &imprecise);
        else if (relative_error(captured, value_of(walk, pair.replayed)) > wrong_error)
            note(walk, pair, &small);
        add_drift(&drift, captured, error);
    }
    if (wrong.count)
        return graded(wrong, GRADE_WRONG, RULE_SIZE);
    if (imprecise.count && is_biased(walk, drift))
        return graded(imprecise, GRADE_WRONG, RULE_BIAS);
    if (imprecise.count)
        return graded(imprecise, GRADE_IMPRECISE, RULE_SIZE);
    if (small.count * FEW_SMALL_VALUES > population_of(walk))
        return graded(small, GRADE_IMPRECISE, RULE_SMALL_VALUES);
    return (struct difference){0};
}

/* A sum of floating-point terms that is kept in an integer has their rounding errors. Those vary,
 * so one error that many elements share is no such thing. An unsigned sum may stand for a negative
 * one. */
static bool is_fixed_point(const struct walk *declared)
{
    struct walk walk = *declared;
    struct pair pair = {0};
    double limit = 1e-6;
    bool varies = false;

    if (walk.element.size < 4 || !find_differing(&walk, &pair))
        return false;
    if (walk.comparison->traits.has_atomics)
        limit = 1e-4;
    if (walk.element.size == 8)
        limit = 1e-3;
    walk.element.class = ELEMENT_SIGNED;
    walk.median = median_magnitude(&walk);
    for (uint64_t first = pair.replayed - pair.captured; find_differing(&walk, &pair);
         pair.index++) {
        if (fabs(signed_error(&walk, pair)) > limit)
            return false;
        varies |= pair.replayed - pair.captured != first;
    }
    return varies || walk.differing < FEWEST_FOR_BIAS;
}

static struct difference grade_integers(const struct walk *walk)
{
    struct difference found = all_that_are_not_near(walk);
    const bool is_rare = found.count * RARE <= population_of(walk);

    if (found.distance == 1 && walk->element.is_rounded && is_rare)
        return (struct difference){0};
    if (found.distance == 1 && walk->element.is_rounded)
        return graded(found, GRADE_IMPRECISE, RULE_ROUNDED);
    if (!walk->comparison->traits.uses_floats)
        return found;
    if (found.distance == 1 && is_rare)
        return graded(found, GRADE_IMPRECISE, RULE_ROUNDED);
    if (is_fixed_point(walk))
        return graded(found, GRADE_IMPRECISE, RULE_FIXED_POINT);
    return found;
}

struct ranked {
    uint64_t rank, bits;
};

static int compare_ranks(const void *one, const void *other)
{
    uint64_t left = ((const struct ranked *)one)->rank;
    uint64_t right = ((const struct ranked *)other)->rank;

    return (left > right) - (left < right);
}

static bool agrees(const struct walk *walk, struct pair pair)
{
    if (is_near(walk, pair))
        return true;
    return walk->element.class == ELEMENT_FLOAT &&
           fabs(signed_error(walk, pair)) <= limits_by_size[walk->element.size].imprecise;
}

static bool has_same_values(const struct walk *walk)
{
    const size_t count = (size_t)walk->differing;
    struct ranked *captured = heap_zeroed(count, 2 * sizeof *captured);
    size_t done = 0;

    if (!captured)
        return false;

    struct ranked *replayed = captured + count;
    for (struct pair pair = {0}; find_differing(walk, &pair); pair.index++, done++) {
        captured[done] =
            (struct ranked){elements_rank(&walk->element, pair.captured), pair.captured};
        replayed[done] =
            (struct ranked){elements_rank(&walk->element, pair.replayed), pair.replayed};
    }
    qsort(captured, count, sizeof *captured, compare_ranks);
    qsort(replayed, count, sizeof *replayed, compare_ranks);
    for (done = 0; done < count; done++) {
        if (!agrees(walk, (struct pair){0, captured[done].bits, replayed[done].bits}))
            break;
    }
    free(captured);
    return done == count;
}

static struct difference grade(struct walk *walk)
{
    struct difference found;

    if (is_all_near(walk))
        return (struct difference){0};
    survey(walk);
    if (walk->comparison->tolerance.is_users)
        return all_that_are_not_near(walk);
    if (walk->element.class == ELEMENT_FLOAT)
        found = grade_floats(walk);
    else
        found = grade_integers(walk);
    if (found.grade == GRADE_WRONG && walk->comparison->traits.uses_atomic_results &&
        has_same_values(walk))
        return graded(found, GRADE_IMPRECISE, RULE_REORDERED);
    return found;
}

struct difference comparison_of_elements(const struct comparison *comparison,
                                         struct element element)
{
    struct walk walk = {.comparison = comparison, .element = element, .stride = element.size};

    if (element.stride)
        walk.stride = element.stride;
    if (comparison->size >= element.offset + element.size)
        walk.count = (comparison->size - element.offset - element.size) / walk.stride + 1;

    struct difference found = grade(&walk);
    found.element = element;
    found.total = total_of(&walk);
    return found;
}
