#include "packing.h"

static const char hex_digits[] = "0123456789abcdef";

void packing_add(struct text *text, const void *structure, size_t size)
{
    const unsigned char *bytes = structure;

    for (size_t i = 0; i < size; i++) {
        text_add_char(text, hex_digits[bytes[i] >> 4]);
        text_add_char(text, hex_digits[bytes[i] & 15]);
    }
}

static unsigned value_of(char digit)
{
    return (unsigned)(strchr(hex_digits, digit) - hex_digits);
}

bool packing_read(const char *digits, void *structure, size_t size)
{
    unsigned char *bytes = structure;

    if (strspn(digits, hex_digits) != 2 * size || digits[2 * size])
        return false;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value_of(digits[2 * i]) << 4 | value_of(digits[2 * i + 1]));
    return true;
}
