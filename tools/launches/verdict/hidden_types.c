#include "hidden_types.h"

#include <float.h>
#include <math.h>

enum {
    FEWEST_FOR_STATISTICS = 16
};

/* Words that are not zero, and of how many each byte could be the top of an everyday float. */
struct census {
    uint64_t words, likely[sizeof(double)];
};

/* That is a magnitude from about 1e-12 to 1e12, which 32% of random bytes give. */
static bool is_likely_top_byte(uint64_t byte)
{
    return (byte & 0x7F) >= 43 && (byte & 0x7F) <= 83;
}

static void count_word(struct census *census, uint64_t bits, size_t size)
{
    if (!(bits << (65 - 8 * size)))
        return;
    census->words++;
    for (size_t i = 0; i < size; i++)
        census->likely[i] += is_likely_top_byte(bits >> 8 * i);
}

static bool is_mostly_likely(const struct census *census, size_t byte)
{
    return census->likely[byte] * 10 >= census->words * 9;
}

/* In a gray picture every byte may look like an exponent, and in pairs of floats, which would pass
 * for doubles, the fourth does. */
static bool shows_floats(const struct census *census, size_t size)
{
    if (!census->words || !is_mostly_likely(census, size - 1))
        return false;
    if (census->words < FEWEST_FOR_STATISTICS)
        return true;
    if (size == sizeof(double))
        return !is_mostly_likely(census, 3);
    return !is_mostly_likely(census, 0) || !is_mostly_likely(census, 1);
}

/* Small integers, read as floats, are all but zero, and would hide among true floats. */
static bool may_be_integer(const struct element *view, uint64_t bits)
{
    double value = elements_value(view, bits);

    if (view->size == sizeof(double))
        return value != 0 && fabs(value) < DBL_MIN;
    return value != 0 && fabs(value) < FLT_MIN;
}

/* With `may_be_mixed`, memory that holds floats beside other things is judged by the words that
 * differ, if there are enough of them. */
static bool holds_floats(const struct comparison *comparison, const struct element *view,
                         bool may_be_mixed)
{
    const size_t size = view->size;
    struct census written = {0}, differing = {0}, all = {0};

    for (size_t at = 0; at + size <= comparison->size; at += size) {
        uint64_t captured = elements_bits_at(comparison->captured.after + at, size);
        uint64_t replayed = elements_bits_at(comparison->replayed.after + at, size);

        count_word(&all, captured, size);
        if (!comparison_is_written(comparison, at, size))
            continue;
        count_word(&written, captured, size);
        if (captured == replayed)
            continue;
        if (may_be_integer(view, captured) || may_be_integer(view, replayed))
            return false;
        count_word(&differing, captured, size);
    }
    if (may_be_mixed && differing.words >= FEWEST_FOR_STATISTICS && shows_floats(&differing, size))
        return true;

    /* Where the launch rewrote what was there, only the words that differ seem to be written. */
    if (written.words == differing.words && written.words < FEWEST_FOR_STATISTICS)
        return shows_floats(&written, size) && shows_floats(&all, size);
    return shows_floats(&written, size);
}

static bool fits(const struct comparison *comparison, size_t size)
{
    size_t whole = comparison->size - comparison->size % size;

    return memcmp(comparison->captured.after + whole, comparison->replayed.after + whole,
                  comparison->size - whole) == 0;
}

static struct difference compare_as(const struct comparison *comparison, struct element view)
{
    struct difference found = comparison_of_elements(comparison, view);

    found.is_inferred = true;
    return found;
}

static bool find_floats(const struct comparison *comparison, struct element declared,
                        struct element *view)
{
    for (size_t size = sizeof(float); size <= sizeof(double); size *= 2) {
        *view = (struct element){.class = ELEMENT_FLOAT, .size = size};
        if (size == sizeof(double) && !comparison->traits.uses_doubles)
            return false;
        if (declared.size != 1 && declared.size != size)
            continue;
        if (fits(comparison, size) &&
            holds_floats(comparison, view, declared.class != ELEMENT_BITS))
            return true;
    }
    return false;
}

/* Rounding a wider integer the other way may carry from one byte into the next. */
static struct difference try_wider_integers(const struct comparison *comparison,
                                            struct difference as_bytes)
{
    for (size_t size = 2; size <= 4 && fits(comparison, size); size *= 2) {
        struct difference found =
            compare_as(comparison, (struct element){.class = ELEMENT_SIGNED, .size = size});

        if (found.rule == RULE_ROUNDED)
            return found;
    }
    return as_bytes;
}

/* Bytes of no known type need no cast to hold something else. */
static bool may_hide_type(const struct traits *traits, struct element declared)
{
    if (declared.class == ELEMENT_FLOAT || declared.stride || declared.is_channel ||
        declared.has_padding || !traits->uses_floats)
        return false;
    return traits->reinterprets || declared.class == ELEMENT_BITS;
}

struct difference hidden_types_compare(const struct comparison *comparison, struct element declared)
{
    struct element view;

    if (!may_hide_type(&comparison->traits, declared))
        return comparison_of_elements(comparison, declared);
    if (!find_floats(comparison, declared, &view)) {
        struct difference found = comparison_of_elements(comparison, declared);

        if (found.grade == GRADE_WRONG && declared.size == 1)
            return try_wider_integers(comparison, found);
        return found;
    }

    struct difference found = compare_as(comparison, view);
    if (found.grade != GRADE_AGREES || declared.size == 1)
        return found;

    /* Large integers look like floats too, so these never quite agree. */
    found = comparison_of_elements(comparison, declared);
    if (found.grade == GRADE_WRONG && !comparison->tolerance.is_users) {
        found.grade = GRADE_IMPRECISE;
        found.rule = RULE_FLOAT_BITS;
    }
    return found;
}
