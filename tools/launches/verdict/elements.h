/* Compares two runs of memory, element by element. */
#pragma once

#include "launches/format/launch.h"

enum element_class {
    ELEMENT_BITS, /* a byte, or an integer that may or may not have a sign */
    ELEMENT_SIGNED,
    ELEMENT_UNSIGNED,
    ELEMENT_FLOAT,
};

struct element {
    enum element_class class;
    size_t size;
    size_t lanes;     /* of a vector, with any padding; 0 or 1 for anything else */
    bool has_padding; /* every fourth is no part of a vector of three */
    bool is_rounded;  /* a normalized channel, which may be rounded either way */

    /* For a member of a structure: where it lies, and the structure's size. Otherwise both are 0.
     */
    size_t offset, stride;
};

/* False unless the name, such as "float4*", is that of a built-in type. */
bool elements_of_type(const char *name, struct element *element);
struct element elements_of_image(const struct memory *image);
const char *elements_name(struct element element);

/* Two floating-point values agree if they are within either. With no ULPs, nothing is rounded. */
struct tolerance {
    uint64_t ulps;
    double relative;
    bool is_users;
};

enum {
    TOLERANCE_USUAL_ULPS = 16
};

struct difference {
    uint64_t count, total, first;
    char expected[32], got[32]; /* at `first` */

    /* The largest: in ULPs or, between integers, by value; and as a part of the expected value. */
    uint64_t distance;
    double relative;
};

struct difference elements_compare(struct element element, struct tolerance tolerance,
                                   const char *expected, const char *got, size_t size);
