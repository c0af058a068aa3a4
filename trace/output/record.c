#include "record.h"

#include "text.h"

static const char hex_digits[] = "0123456789abcdef";

static void put_pair(char *at, unsigned number)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";

    memcpy(at, &pairs[(size_t)2 * number], 2);
}

void record_word(struct record *record, const char *word)
{
    record_quote(record);
    record_add(record, word);
    record_quote(record);
}

static size_t digits_in(uint32_t number)
{
    if (number < 100)
        return 1 + (number > 9);
    if (number < 100000)
        return 3 + (number > 999) + (number > 9999);
    return 6 + (number > 999999) + (number > 9999999) + (number > 99999999) + (number > 999999999);
}

/* With zeros in front, if it has fewer than `length` digits. */
static inline void add_digits(struct record *record, uint32_t number, size_t length)
{
    char *start = record->at;

    record->at = start + length;
    for (; length >= 2; number /= 100)
        put_pair(start + (length -= 2), number % 100);
    if (length)
        *start = (char)('0' + number);
}

void record_digits(struct record *record, uint64_t number) /* NOLINT(misc-no-recursion) */
{
    const uint32_t billion = 1000000000;

    if (number <= UINT32_MAX) {
        add_digits(record, (uint32_t)number, digits_in((uint32_t)number));
    } else {
        record_digits(record, number / billion);
        add_digits(record, (uint32_t)(number % billion), 9);
    }
}

void record_signed(struct record *record, int64_t number)
{
    uint64_t magnitude = (uint64_t)number;

    if (number < 0) {
        record_add(record, "-");
        magnitude = 0 - magnitude;
    }
    record_number(record, magnitude);
}

void record_thousandths(struct record *record, uint64_t number)
{
    record_number(record, number / 1000);

    char *at = record->at;
    at[0] = '.';
    at[1] = (char)('0' + number % 1000 / 100);
    put_pair(at + 2, (unsigned)(number % 100));
    record->at = at + 4;
}

void record_millionths(struct record *record, uint64_t number)
{
    unsigned fraction = (unsigned)(number % 1000000);

    record_number(record, number / 1000000);

    char *at = record->at;
    at[0] = '.';
    put_pair(at + 1, fraction / 10000);
    put_pair(at + 3, fraction / 100 % 100);
    put_pair(at + 5, fraction % 100);
    record->at = at + 7;
}

void record_hex(struct record *record, uint64_t number)
{
    size_t length = 1;

    while (length < 16 && number >> 4 * length)
        length++;

    char *at = record->at;
    at[0] = '0';
    at[1] = 'x';
    record->at = at + 2 + length;
    for (; length; number >>= 4)
        at[1 + length--] = hex_digits[number & 15];
}

void record_key(struct record *record, const char *name)
{
    record_word(record, name);
    if (record->is_json)
        record_add_padded(record, ":", 1, 1);
    else
        record_add_padded(record, "=", 1, 1);
}

static size_t add_character(struct record *record, const char *bytes, size_t size)
{
    struct text text = {record->at, 0, RECORD_CAPACITY - RECORD_FULL - 1};
    size_t length = text_add_quoted(&text, bytes, size, record->is_json);

    record->at += text.length;
    return length;
}

bool record_escaped(struct record *record, const char *bytes, size_t size)
{
    size_t done = 0;

    while (done < size && done < RECORD_STRING_LIMIT && !record_is_full(record))
        done += add_character(record, bytes + done, size - done);
    return done == size;
}

void record_string(struct record *record, const char *bytes, size_t size, bool has_more)
{
    record_add(record, "\"");
    if (record_escaped(record, bytes, size) && !has_more)
        record_add(record, "\"");
    else if (record->is_json)
        record_add(record, "...\"");
    else
        record_add(record, "\"...");
}

void record_bare(struct record *record, const char *text)
{
    struct text escaped = {record->data, record_length(record), RECORD_FULL};

    if (record_is_full(record))
        return;
    text_add_escaped(&escaped, text);
    record->at = record->data + escaped.length;
}
