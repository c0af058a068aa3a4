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
    struct element element = {.class = ELEMENT_UNSIGNED};

    launch_pixel_size(image, &element.size);
    if (!element.size)
        return (struct element){.class = ELEMENT_BITS, .size = 1};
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
    return element.size == 1 ? "byte" : "integer";
}

static uint64_t bits_at(const char *data, size_t size)
{
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } bits = {.eight = 0};

    memcpy(&bits, data, size);
    if (size <= 2)
        return size == 1 ? bits.one : bits.two;
    return size == 4 ? bits.four : bits.eight;
}

static uint64_t sign_of(struct element element)
{
    return (uint64_t)1 << (8 * element.size - 1);
}

static double half_value(uint64_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (1024 + fraction) * (double)(1U << exponent) / (1 << 25)
                           : (double)fraction / (1 << 24);

    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static double float_value(struct element element, uint64_t bits)
{
    double wide;
    float narrow;

    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    if (element.size == 2)
        return half_value(bits);
    return element.size == 4 ? narrow : wide;
}

/* A number whose order is that of the values, with neighbours one apart. */
static uint64_t rank_of(struct element element, uint64_t bits)
{
    uint64_t sign = sign_of(element);

    if (element.class == ELEMENT_FLOAT)
        return bits & sign ? sign - (bits - sign) : sign + bits;
    return element.class == ELEMENT_SIGNED ? bits ^ sign : bits;
}

static void show(struct element element, uint64_t bits, struct text text)
{
    uint64_t sign = sign_of(element);

    if (element.class == ELEMENT_FLOAT)
        text_add_format(&text, "%.*g", element.size == 8 ? 17 : 9, float_value(element, bits));
    else if (element.class == ELEMENT_SIGNED && bits & sign)
        text_add_format(&text, "-%llu", (unsigned long long)(sign - (bits - sign)));
    else
        text_add_format(&text, element.class == ELEMENT_BITS ? "0x%02llx" : "%llu",
                        (unsigned long long)bits);
    text_string(&text);
}

/* Returns whether two elements with different bits agree, and otherwise says how far apart they
 * are. */
static bool agree(struct element element, struct tolerance tolerance, const uint64_t bits[2],
                  struct difference *apart)
{
    uint64_t one = rank_of(element, bits[0]), other = rank_of(element, bits[1]);

    apart->distance = one > other ? one - other : other - one;
    apart->relative = 0;
    if (element.class != ELEMENT_FLOAT)
        return element.is_rounded && tolerance.ulps && apart->distance <= 1;

    double expected = float_value(element, bits[0]), got = float_value(element, bits[1]);
    if (!isfinite(expected) || !isfinite(got)) {
        apart->relative = INFINITY;
        return isnan(expected) && isnan(got);
    }

    double relative = apart->distance ? (got - expected) / expected : 0;
    apart->relative = relative < 0 ? -relative : relative;
    return apart->distance <= tolerance.ulps || apart->relative <= tolerance.relative;
}

struct difference elements_compare(struct element element, struct tolerance tolerance,
                                   const char *expected, const char *got, size_t size)
{
    struct difference found = {0}, apart;
    const size_t stride = element.stride ? element.stride : element.size;

    for (size_t i = 0, at = element.offset; at + element.size <= size; i++, at += stride) {
        const uint64_t bits[] = {bits_at(expected + at, element.size),
                                 bits_at(got + at, element.size)};

        if (element.has_padding && i % 4 == 3)
            continue;
        found.total++;
        if (bits[0] == bits[1] || agree(element, tolerance, bits, &apart))
            continue;
        if (!found.count++) {
            found.first = i;
            show(element, bits[0], TEXT_IN(found.expected));
            show(element, bits[1], TEXT_IN(found.got));
        }
        found.distance = apart.distance > found.distance ? apart.distance : found.distance;
        found.relative = apart.relative > found.relative ? apart.relative : found.relative;
    }
    return found;
}
