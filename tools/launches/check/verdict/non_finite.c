#include "non_finite.h"

#include "launches/check/evidence/arguments.h"

#define NOWHERE SIZE_MAX

/* All the bits of the exponent are set. They lie in a number's last two bytes. */
static bool is_non_finite(const unsigned char *number, size_t size)
{
    static const uint16_t exponents[] = {[2] = 0x7C00, [4] = 0x7F80, [8] = 0x7FF0};
    unsigned top = (unsigned)number[size - 1] << 8 | number[size - 2];

    return (top & exponents[size]) == exponents[size];
}

/* The offset of the first number of this part that is not finite. */
static size_t find_in_part(struct element part, const unsigned char *data, size_t size)
{
    size_t stride = part.stride, lane = 0;

    if (part.class != ELEMENT_FLOAT)
        return NOWHERE;
    if (!stride)
        stride = part.size;
    for (size_t at = part.offset; at + part.size <= size; at += stride, lane++) {
        if (is_non_finite(data + at, part.size) && !(part.has_padding && lane % 4 == 3))
            return at;
    }
    return NOWHERE;
}

/* Whether any bytes would be such a number as floats or doubles. If none would, the driver need not
 * be asked what they are. */
static bool may_be_non_finite(const unsigned char *data, size_t size)
{
    const struct element single = {.class = ELEMENT_FLOAT, .size = sizeof(float)};

    return find_in_part(single, data, size) != NOWHERE;
}

static bool has_built_in_type(const struct zones *zones, size_t index, struct element *element)
{
    return elements_of_type(kernel_run_type_name(&zones->run, (cl_uint)index).text, element);
}

/* `data` is that of the argument's zone. Returns a place in it. */
static size_t find_in_memory(const struct zones *zones, size_t index, const unsigned char *data)
{
    const struct argument *argument = &zones->padded.arguments[index];
    bool is_image = zones->padded.memory[argument->memory].kind == MEMORY_IMAGE;
    struct element element;

    data += argument->offset;
    if (!is_image && !has_built_in_type(zones, index, &element) &&
        !may_be_non_finite(data, argument->size))
        return NOWHERE;

    const struct type *type = types_of_argument(&zones->run, (cl_uint)index);
    for (size_t i = 0; i < type->count; i++) {
        size_t offset = find_in_part(type->parts[i], data, argument->size);

        if (offset != NOWHERE)
            return argument->offset + offset;
    }
    return NOWHERE;
}

static bool is_finite_input(const struct zones *zones, size_t index)
{
    const struct argument *argument = &zones->padded.arguments[index];
    struct element element;

    if (argument->kind == ARGUMENT_MEMORY)
        return find_in_memory(zones, index, zones->items[argument->memory].sent) == NOWHERE;
    if (argument->kind != ARGUMENT_BYTES)
        return true;
    if (has_built_in_type(zones, index, &element))
        return find_in_part(element, argument->bytes, argument->size) == NOWHERE;
    return !may_be_non_finite(argument->bytes, argument->size);
}

static bool has_finite_inputs(const struct zones *zones)
{
    for (size_t i = 0; i < zones->padded.argument_count; i++) {
        if (!is_finite_input(zones, i))
            return false;
    }
    return true;
}

bool non_finite_find(const struct zones *zones, struct finding *note)
{
    for (size_t i = 0; i < zones->padded.argument_count; i++) {
        const struct argument *argument = &zones->padded.arguments[i];

        if (argument->kind != ARGUMENT_MEMORY)
            continue;

        const struct zone *zone = &zones->items[argument->memory];
        if (memcmp(zone->sent + argument->offset, zone->got + argument->offset, argument->size) ==
            0)
            continue;

        size_t place = find_in_memory(zones, i, zone->got);
        if (place == NOWHERE)
            continue;
        *note = argument_finding(zones, zone, (struct byte_range){place, place + 1},
                                 FINDING_NOT_FINITE);
        return has_finite_inputs(zones);
    }
    return false;
}
