#include "elements.h"

#include "api.h"

#include <math.h>

static const struct {
    const char *name;
    enum element_class class;
    unsigned size;
} types[] = {
    {"char", ELEMENT_SIGNED, 1},     {"uchar", ELEMENT_UNSIGNED, 1}, {"short", ELEMENT_SIGNED, 2},
    {"ushort", ELEMENT_UNSIGNED, 2}, {"int", ELEMENT_SIGNED, 4},     {"uint", ELEMENT_UNSIGNED, 4},
    {"long", ELEMENT_SIGNED, 8},     {"ulong", ELEMENT_UNSIGNED, 8}, {"half", ELEMENT_FLOAT, 2},
    {"float", ELEMENT_FLOAT, 4},     {"double", ELEMENT_FLOAT, 8},
};

/* The lanes that the rest of a type's name gives, or 0 if no built-in type ends so. */
static size_t lanes_named(const char *rest)
{
    static const char *const endings[] = {"", "2", "3", "4", "8", "16"};
    static const size_t lanes[] = {1, 2, 3, 4, 8, 16};

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (!text_starts_with(rest, endings[i]))
            continue;

        const char *after = rest + strlen(endings[i]);
        if (!after[strspn(after, " *")])
            return lanes[i];
    }
    return 0;
}

bool elements_of_type(const char *name, struct element *element)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!text_starts_with(name, types[i].name))
            continue;

        size_t lanes = lanes_named(name + strlen(types[i].name));
        if (!lanes)
            continue;
        *element = (struct element){.class = types[i].class, .size = types[i].size, .lanes = lanes};
        if (lanes == 3) {
            element->lanes = 4;
            element->has_padding = true;
        }
        return true;
    }
    return false;
}

struct element elements_of_image(const struct memory *image)
{
    const uint32_t type = image->channel_type;
    struct element element = {.class = ELEMENT_UNSIGNED, .is_channel = true};

    launch_pixel_size(image, &element.size);
    if (!element.size)
        return (struct element){.class = ELEMENT_BITS, .size = 1, .is_channel = true};
    if (type == CL_FLOAT || type == CL_HALF_FLOAT)
        element.class = ELEMENT_FLOAT;
    if (type == CL_SNORM_INT8 || type == CL_SNORM_INT16 ||
        (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32))
        element.class = ELEMENT_SIGNED;
    element.is_rounded = type >= CL_SNORM_INT8 && type <= CL_UNORM_INT16;
    return element;
}

const char *elements_name(struct element element)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].class == element.class && types[i].size == element.size)
            return types[i].name;
    }
    if (element.size == 1)
        return "byte";
    return "integer";
}

static uint64_t sign_of(const struct element *element)
{
    return (uint64_t)1 << (8 * element->size - 1);
}

static bool has_sign(const struct element *element)
{
    if (element->class == ELEMENT_BITS)
        return element->size > 1;
    return element->class != ELEMENT_UNSIGNED;
}

static double half_magnitude(uint64_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;

    if (exponent == 31 && fraction)
        return NAN;
    if (exponent == 31)
        return INFINITY;
    if (!exponent)
        return (double)fraction / (1 << 24);
    return (1024 + fraction) * (double)(1U << exponent) / (1 << 25);
}

static double float_value(size_t size, uint64_t bits)
{
    const uint32_t low_bits = (uint32_t)bits;
    double wide;
    float narrow;

    if (size == sizeof narrow) {
        memcpy(&narrow, &low_bits, sizeof narrow);
        return narrow;
    }
    if (size == sizeof wide) {
        memcpy(&wide, &bits, sizeof wide);
        return wide;
    }
    if (bits & 0x8000)
        return -half_magnitude(bits);
    return half_magnitude(bits);
}

/* For an integer whose sign bit is set. */
static uint64_t negated(const struct element *element, uint64_t bits)
{
    return sign_of(element) - (bits - sign_of(element));
}

double elements_value(const struct element *element, uint64_t bits)
{
    if (element->class == ELEMENT_FLOAT)
        return float_value(element->size, bits);
    if (has_sign(element) && bits & sign_of(element))
        return -(double)negated(element, bits);
    return (double)bits;
}

uint64_t elements_rank(const struct element *element, uint64_t bits)
{
    const uint64_t sign = sign_of(element);

    if (element->class == ELEMENT_FLOAT && bits & sign)
        return sign - (bits - sign);
    if (has_sign(element))
        return bits ^ sign;
    return bits;
}

uint64_t elements_distance(const struct element *element, uint64_t one, uint64_t other)
{
    one = elements_rank(element, one);
    other = elements_rank(element, other);
    if (one > other)
        return one - other;
    return other - one;
}

void elements_show(const struct element *element, uint64_t bits, struct text *text)
{
    if (element->class == ELEMENT_FLOAT && element->size == sizeof(double))
        text_add_format(text, "%.17g", elements_value(element, bits));
    else if (element->class == ELEMENT_FLOAT)
        text_add_format(text, "%.9g", elements_value(element, bits));
    else if (element->class == ELEMENT_BITS)
        text_add_format(text, "0x%02llx", (unsigned long long)bits);
    else if (has_sign(element) && bits & sign_of(element))
        text_add_format(text, "-%llu", (unsigned long long)negated(element, bits));
    else
        text_add_format(text, "%llu", (unsigned long long)bits);
}
