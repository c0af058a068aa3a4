#include "table.h"

#include "common/console.h"
#include "unicode.h"

/* wcwidth would need the user's locale, and Windows has none. These are the main ranges. */
static size_t width_of_character(uint32_t character)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {
        {0x0300, 0x036F, 0}, {0x1100, 0x115F, 2}, {0x2E80, 0xA4CF, 2},   {0xAC00, 0xD7A3, 2},
        {0xF900, 0xFAFF, 2}, {0xFF01, 0xFF60, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
    };

    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (character >= ranges[i].first && character <= ranges[i].last)
            return ranges[i].width;
    }
    return 1;
}

/* As it is printed, with its control characters and invalid bytes escaped. */
static size_t width_of(const char *cell)
{
    static char buffer[LONGEST_TEXT];
    struct text shown = TEXT_IN(buffer);
    size_t width = 0;

    text_add_escaped(&shown, cell);
    for (size_t at = 0; at < shown.length;) {
        uint32_t character;
        size_t size = unicode_decode(shown.data + at, shown.length - at, &character);

        if (!size)
            break;
        width += width_of_character(character);
        at += size;
    }
    return width;
}

static void add_cell(struct table *table, size_t column, const char *cell)
{
    size_t width = width_of(cell);

    if (width > table->widths[column])
        table->widths[column] = width;
    strings_add(&table->cells, cell);
}

void table_add(struct table *table, const char *first, const char *second, const char *third)
{
    add_cell(table, 0, first);
    add_cell(table, 1, second);
    strings_add(&table->cells, third);
}

static const char *padded(const char *cell, size_t width)
{
    return format("%s%*s", cell, (int)(width - width_of(cell)), "");
}

void table_print(const struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i += 3) {
        const char *const *row = &table->cells.items[i];

        say("%s %s %s", padded(row[0], table->widths[0]), padded(row[1], table->widths[1]), row[2]);
    }
}
