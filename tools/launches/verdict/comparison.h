/* Decides whether two results of one launch agree, are imprecise or are wrong. docs/comparing.md
 * gives the rules. Nothing here touches a driver or a file. */
#pragma once

#include "elements.h"
#include "traits.h"

enum {
    TOLERANCE_USUAL_ULPS = 16
};

/* With the user's bound, floating-point values agree if they are within either number, and all else
 * is wrong. With no ULPs, a normalized channel must be exact too. */
struct tolerance {
    bool is_users;
    uint64_t ulps;
    double relative;
};

/* One run's memory. `before` is NULL if every element is to count as written. */
struct result {
    const char *before, *after;
};

struct comparison {
    struct result captured, replayed;
    size_t size;
    struct tolerance tolerance;
    struct traits traits;
};

enum grade {
    GRADE_AGREES,
    GRADE_IMPRECISE,
    GRADE_WRONG,
};

/* The rule that gave a grade, where that is not just the size of the largest error. */
enum rule {
    RULE_SIZE,
    RULE_BIAS,
    RULE_SMALL_VALUES,
    RULE_ROUNDED,
    RULE_FIXED_POINT,
    RULE_REORDERED,
    RULE_FLOAT_BITS,
    RULES,
};

struct difference {
    enum grade grade;
    enum rule rule;
    struct element element;
    bool is_inferred; /* that is not the type that the kernel declares */

    /* The elements that earn the grade, and the bits of the first. */
    uint64_t count, total, first;
    uint64_t captured, replayed;

    /* The largest among them: in ULPs or by value; as a part of the captured value; and as a part
     * of the larger value plus the median magnitude, which is at most 2. */
    uint64_t distance;
    double relative, error;
    uint64_t worst; /* the index with that error */
};

/* Compares the elements of one type, or of one member of a structure. */
struct difference comparison_of_elements(const struct comparison *comparison,
                                         struct element element);

/* Whether the element at this byte was changed by either run. */
bool comparison_is_written(const struct comparison *comparison, size_t at, size_t size);
