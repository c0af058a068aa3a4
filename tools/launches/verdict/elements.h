/* The numbers that memory is made of: their types, their values, and how far apart two are. */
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
    size_t size;      /* 1, 2, 4 or 8 */
    size_t lanes;     /* of a vector, with any padding; 0 or 1 for anything else */
    bool has_padding; /* every fourth is no part of a vector of three */
    bool is_rounded;  /* a normalized channel, which may be rounded either way */
    bool is_channel;  /* of an image, whose type is never in doubt */

    /* A member of a structure lies at `offset` in every `stride` bytes. Otherwise both are 0. */
    size_t offset, stride;
};

/* False unless the name, such as "float4*", is that of a built-in type. */
bool elements_of_type(const char *name, struct element *element);
struct element elements_of_image(const struct memory *image);
const char *elements_name(struct element element);

/* An element is handled as its bits, which these take. */
static inline uint64_t elements_bits_at(const char *data, size_t size)
{
    uint16_t two;
    uint32_t four;
    uint64_t eight;

    switch (size) {
    case sizeof two:
        memcpy(&two, data, sizeof two);
        return two;
    case sizeof four:
        memcpy(&four, data, sizeof four);
        return four;
    case sizeof eight:
        memcpy(&eight, data, sizeof eight);
        return eight;
    default:
        return (unsigned char)*data;
    }
}

/* ELEMENT_BITS of more than a byte are read with a sign. */
double elements_value(const struct element *element, uint64_t bits);

/* A number whose order is that of the values, with neighbours one apart. */
uint64_t elements_rank(const struct element *element, uint64_t bits);

/* In ULPs or, between integers, by value. */
uint64_t elements_distance(const struct element *element, uint64_t one, uint64_t other);

void elements_show(const struct element *element, uint64_t bits, struct text *text);
