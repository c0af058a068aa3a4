#include "show_scalars.h"

#include "events/values.h"
#include "show_values.h"
#include "text.h"

#include <stdlib.h>

static double half_value(uint64_t bits)
{
    uint32_t exponent = bits >> 10 & 0x1F, fraction = bits & 0x3FF;
    uint32_t wide_exponent = exponent + 112;
    float magnitude;

    if (exponent == 0x1F)
        wide_exponent = 0xFF;

    uint32_t single = wide_exponent << 23 | fraction << 13;
    memcpy(&magnitude, &single, sizeof magnitude);
    if (!exponent)
        magnitude = (float)fraction / (1 << 24);
    if (bits & 0x8000)
        return -magnitude;
    return magnitude;
}

static double float_value(const void *data, unsigned size)
{
    float single;
    double value;

    if (size == sizeof value) {
        memcpy(&value, data, sizeof value);
        return value;
    }
    if (size != sizeof single)
        return half_value(values_load(data, size));
    memcpy(&single, data, sizeof single);
    return single;
}

/* With as few digits as give the value back. The host's locale may have its own decimal point. */
static void add_float(struct record *record, double value, unsigned size)
{
    int precision = 6, most = 9;
    char digits[40];

    if (size == sizeof(double)) {
        precision = 15;
        most = 17;
    }
    for (;; precision++) {
        struct text text = TEXT_IN(digits);

        text_add_format(&text, "%.*g", precision, value);

        double read = strtod(text_string(&text), NULL);
        if (size != sizeof(double))
            read = (float)read;
        if (precision == most || read == value)
            break;
    }
    for (const char *at = digits; *at;) {
        size_t plain = strspn(at, "0123456789+-einfa");

        record_add_padded(record, at, plain, plain);
        at += plain;
        if (*at)
            record_add(record, ".");
        at += strcspn(at, "0123456789");
    }
}

static void add_element(struct record *record, const struct scalar_type *type, const void *data)
{
    uint64_t word = values_load(data, type->size), sign = (uint64_t)1 << (8 * type->size - 1);

    if (type->class == SCALAR_FLOAT)
        add_float(record, float_value(data, type->size), type->size);
    else if (type->class == SCALAR_SIGNED)
        record_signed(record, (int64_t)((word ^ sign) - sign));
    else
        record_number(record, word);
}

void show_scalars(struct record *record, const struct scalar_type *type, const void *data)
{
    show_mark(record, "(", ",\"arg_type\":\"");
    record_add(record, type->name);
    if (type->count > 1)
        record_number(record, type->count);
    show_mark(record, ")", "\",\"arg_text\":\"");
    if (type->count > 1)
        record_add(record, "{");
    for (unsigned i = 0; i < type->count; i++) {
        if (i)
            record_add(record, ", ");
        add_element(record, type, (const char *)data + (size_t)i * type->size);
    }
    if (type->count > 1)
        record_add(record, "}");
    record_quote(record);
}
