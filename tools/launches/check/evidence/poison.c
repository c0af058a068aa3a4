#include "poison.h"

#include <string.h>

enum {
    WORDS = POISON_PERIOD / 4,
    TAGS = 8,
};

/* Lowest byte first. That one rises from word to word, and a pad's others with the zone. */
static const unsigned char words[][POISONS][4] = {
    [POISON_IN_PAD] =
        {
            [POISON_NAN] = {0xF1, 0xFF, 0xFB, 0xFF},
            [POISON_HIGH] = {0xC1, 0x70, 0xD0, 0x70},
            [POISON_LOW] = {0x01, 0xF0, 0x30, 0xF0},
        },
    [POISON_IN_UNSET] =
        {
            [POISON_NAN] = {0xE1, 0xFE, 0xF9, 0xFF},
            [POISON_HIGH] = {0x91, 0x6B, 0xA7, 0x6D},
            [POISON_LOW] = {0x21, 0xE5, 0xB3, 0xE9},
        },
};

static size_t tag_of(enum poison poison, enum poison_place place, size_t zone)
{
    if (place == POISON_IN_UNSET || poison == POISON_NAN)
        return 0;
    if (poison == POISON_HIGH)
        return zone % TAGS;
    return zone / TAGS % TAGS;
}

struct poison_pattern poison_pattern(enum poison poison, enum poison_place place, size_t zone)
{
    struct poison_pattern pattern = {{0}};

    if (poison == POISON_ZERO)
        return pattern;
    for (size_t i = 0; i < sizeof pattern.bytes; i++) {
        size_t step = tag_of(poison, place, zone);

        if (i % 4 == 0)
            step = (i / 4 + 5 * zone) % WORDS;
        pattern.bytes[i] = (unsigned char)(words[place][poison][i % 4] + step);
    }
    return pattern;
}

void poison_fill(const struct poison_pattern *pattern, unsigned char *data, struct byte_range range)
{
    const unsigned char *source = pattern->bytes + range.from % POISON_PERIOD;
    unsigned char *start = data + range.from;
    size_t size = range.to - range.from, step = POISON_PERIOD;

    /* What is filled already is a whole number of periods, and serves as the next source. */
    for (size_t done = 0; done < size; step = done) {
        if (step > size - done)
            step = size - done;
        memcpy(start + done, source, step);
        done += step;
        source = start;
    }
}

void poison_list_unset_values(enum poison poison, bool is_used[256])
{
    struct poison_pattern pattern = poison_pattern(poison, POISON_IN_UNSET, 0);

    memset(is_used, 0, 256 * sizeof *is_used);
    for (size_t i = 0; i < POISON_PERIOD; i++)
        is_used[pattern.bytes[i]] = true;
}
