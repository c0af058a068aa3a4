#include "elf_tables.h"

#include <string.h>

enum {
    SEGMENT_LOAD = 1,
    SEGMENT_DYNAMIC = 2,
    SEGMENT_INTERPRETER = 3,

    SHORTEST_FILE = 64,
    MOST_SEGMENTS = 256,
    MOST_TAGS = 8192,
    LONGEST_NAME = 16384,
};

#define CUT_SHORT "the file is cut short"

static const uint32_t table_tags[ELF_TABLES] = {
    [ELF_STRINGS] = 5,
    [ELF_SYMBOLS] = 6,
    [ELF_HASH] = 4,
    [ELF_GNU_HASH] = 0x6FFFFEF5,
    [ELF_SYMBOL_VERSIONS] = 0x6FFFFFF0,
    [ELF_DEFINED_VERSIONS] = 0x6FFFFFFC,
    [ELF_NEEDED_VERSIONS] = 0x6FFFFFFE,
};

static bool this_processor_is_big_endian(void)
{
    const uint16_t one = 1;

    return *(const unsigned char *)&one == 0;
}

static bool holds(const struct elf *elf, size_t at, size_t size)
{
    return at <= elf->size && size <= elf->size - at;
}

size_t elf_number(const struct elf *elf, size_t at, size_t width)
{
    const unsigned char *bytes = (const unsigned char *)(elf->start + at);
    const bool is_native = elf->is_big_endian == this_processor_is_big_endian();
    uint64_t value = 0;
    uint32_t half;

    if (!holds(elf, at, width))
        return 0;
    if (is_native && width == sizeof half) {
        memcpy(&half, bytes, sizeof half);
        return half;
    }
    if (is_native && width == sizeof value) {
        memcpy(&value, bytes, sizeof value);
    } else if (elf->is_big_endian) {
        for (size_t i = 0; i < width; i++)
            value = value << 8 | bytes[i];
    } else {
        while (width--)
            value = value << 8 | bytes[width];
    }
    if (value != (size_t)value)
        return SIZE_MAX;
    return (size_t)value;
}

size_t elf_word(const struct elf *elf, size_t at)
{
    return elf_number(elf, at, elf->word);
}

static const char *text_at(const struct elf *elf, size_t at)
{
    const char *text = (const char *)(elf->start + at);

    if (!elf->start)
        return text;
    if (at >= elf->size)
        return "";

    size_t room = elf->size - at;
    if (room > LONGEST_NAME)
        room = LONGEST_NAME;
    if (!memchr(text, '\0', room))
        return "";
    return text;
}

const char *elf_string(const struct elf *elf, size_t at, size_t width)
{
    return text_at(elf, elf->tables[ELF_STRINGS] + elf_number(elf, at, width));
}

struct segment {
    size_t type, offset, address, size;
};

static size_t segment_entry_size(const struct elf *elf)
{
    return 6 * elf->word + 8;
}

static struct segment segment_at(const struct elf *elf, size_t index)
{
    size_t at = elf->segments + index * segment_entry_size(elf);

    return (struct segment){.type = elf_number(elf, at, 4),
                            .offset = elf_word(elf, at + elf->word),
                            .address = elf_word(elf, at + 2 * elf->word),
                            .size = elf_word(elf, at + 4 * elf->word)};
}

static size_t position_in_file(const struct elf *elf, size_t address)
{
    for (size_t i = 0; i < elf->segment_count; i++) {
        struct segment segment = segment_at(elf, i);

        if (segment.type == SEGMENT_LOAD && address - segment.address < segment.size)
            return segment.offset + (address - segment.address);
    }
    return 0;
}

static size_t distance(size_t one, size_t other)
{
    if (one < other)
        return other - one;
    return one - other;
}

static bool may_be_relocated(size_t tag)
{
    return tag == table_tags[ELF_STRINGS] || tag == table_tags[ELF_SYMBOLS] ||
           tag == table_tags[ELF_HASH] || tag == table_tags[ELF_GNU_HASH] ||
           tag == table_tags[ELF_SYMBOL_VERSIONS];
}

/* What is still to be added to those entries. glibc adds the base to all of them, on most
 * processors, and musl to none. The lowest tells which: it usually lies between the image's start
 * and its dynamic section, and otherwise near that section. Nearness alone misleads where a large
 * library is loaded at a low address, as under Valgrind. */
static size_t missing_base(const size_t *dynamic, uintptr_t base)
{
    const size_t section = (uintptr_t)dynamic;
    size_t lowest = SIZE_MAX;

    for (const size_t *entry = dynamic; entry && entry[0]; entry += 2) {
        if (may_be_relocated(entry[0]) && entry[1] < lowest)
            lowest = entry[1];
    }
    if (base <= lowest && lowest <= section)
        return 0;
    if (distance(lowest, section) < distance(base + lowest, section))
        return 0;
    return base;
}

/* The tag of a dynamic entry, which is 0 past the last. `*value_at` gets its value's position. */
static size_t tag_at(const struct elf *elf, size_t index, size_t *value_at)
{
    size_t at = elf->dynamic + 2 * index * elf->word;

    *value_at = at + elf->word;
    if (!elf->dynamic || index >= MOST_TAGS)
        return 0;
    return elf_word(elf, at);
}

/* For a loaded image, `missing` is added to an entry that may have been relocated, and `base` to
 * any other. */
static void find_tables(struct elf *elf, uintptr_t base, size_t missing)
{
    size_t tag, value_at;

    for (size_t i = 0; (tag = tag_at(elf, i, &value_at)); i++) {
        for (size_t table = 0; table < ELF_TABLES; table++) {
            if (tag != table_tags[table])
                continue;
            if (elf->start)
                elf->tables[table] = position_in_file(elf, elf_word(elf, value_at));
            else if (may_be_relocated(tag))
                elf->tables[table] = missing + elf_word(elf, value_at);
            else
                elf->tables[table] = base + elf_word(elf, value_at);
        }
    }
    if (!elf->tables[ELF_STRINGS]) {
        memset(elf->tables, 0, sizeof elf->tables);
        elf->dynamic = 0;
    }
}

static const char *read_segments(struct elf *elf, size_t file_size, size_t *dynamic_size)
{
    elf->segments = elf_word(elf, 24 + elf->word);
    elf->segment_count = elf_number(elf, 32 + 3 * elf->word, 2);
    if (!elf->segment_count)
        return "it is an object file, not a program or library";
    if (elf->segment_count > MOST_SEGMENTS)
        return "it has more than 256 segments";
    if (!holds(elf, elf->segments, elf->segment_count * segment_entry_size(elf)))
        return CUT_SHORT;
    for (size_t i = 0; i < elf->segment_count; i++) {
        struct segment segment = segment_at(elf, i);

        if (!segment.size || segment.type > SEGMENT_INTERPRETER)
            continue;
        if (segment.offset > file_size || segment.size > file_size - segment.offset)
            return CUT_SHORT;
        if (segment.type == SEGMENT_DYNAMIC) {
            elf->dynamic = segment.offset;
            *dynamic_size = segment.size;
        }
        if (segment.type == SEGMENT_INTERPRETER)
            elf->interpreter = segment.offset;
    }
    return NULL;
}

static const char *read_header(struct elf *elf, const void *data, size_t size)
{
    const unsigned char *bytes = data;

    *elf = (struct elf){.start = (uintptr_t)data, .size = size};
    if (size < 4 || memcmp(data, "\177ELF", 4) != 0)
        return "it is not an ELF file";
    if (size < SHORTEST_FILE)
        return CUT_SHORT;
    if (bytes[4] < 1 || bytes[4] > 2 || bytes[5] < 1 || bytes[5] > 2)
        return "its ELF header is damaged";
    elf->word = (size_t)4 * bytes[4];
    elf->is_big_endian = bytes[5] == 2;
    elf->machine = (unsigned)elf_number(elf, 18, 2);
    return NULL;
}

const char *elf_open(struct elf *elf, const void *data, size_t size)
{
    const char *damage = read_header(elf, data, size);
    size_t dynamic_size;

    if (!damage)
        damage = read_segments(elf, size, &dynamic_size);
    if (!damage)
        find_tables(elf, 0, 0);
    return damage;
}

bool elf_begin_excerpt(struct elf *elf, const void *data, size_t size, size_t file_size,
                       size_t *dynamic_size)
{
    if (read_header(elf, data, size) || read_segments(elf, file_size, dynamic_size))
        return false;

    struct segment first = segment_at(elf, 0);
    return elf->dynamic && first.type == SEGMENT_LOAD && holds(elf, first.offset, first.size);
}

/* A table that starts in the first segment also ends there. */
bool elf_end_excerpt(struct elf *elf, size_t dynamic_size)
{
    struct segment first = segment_at(elf, 0);

    elf->is_excerpt = true;
    elf->dynamic = elf->size;
    elf->size += dynamic_size;
    find_tables(elf, 0, 0);
    for (size_t table = 0; table < ELF_TABLES; table++) {
        if (elf->tables[table] >= first.offset + first.size)
            return false;
    }
    return true;
}

void elf_open_loaded(struct elf *elf, const void *dynamic, uintptr_t base)
{
    *elf = (struct elf){.size = SIZE_MAX,
                        .word = sizeof(void *),
                        .is_big_endian = this_processor_is_big_endian(),
                        .dynamic = (uintptr_t)dynamic};
    find_tables(elf, base, missing_base(dynamic, base));
}

const char *elf_loaded_soname(const void *dynamic, uintptr_t base)
{
    size_t strings = 0, soname = 0;

    for (const size_t *entry = dynamic; entry && entry[0]; entry += 2) {
        if (entry[0] == table_tags[ELF_STRINGS])
            strings = entry[1];
        else if (entry[0] == ELF_SONAME)
            soname = entry[1];
    }
    if (!strings || !soname)
        return "";
    return (const char *)(missing_base(dynamic, base) + strings + soname);
}

const char *elf_interpreter(const struct elf *elf)
{
    if (!elf->interpreter)
        return NULL;
    return text_at(elf, elf->interpreter);
}

const char *elf_next_name(const struct elf *elf, unsigned tag, size_t *cursor)
{
    size_t found, value_at;

    while ((found = tag_at(elf, *cursor, &value_at))) {
        ++*cursor;
        if (found == tag)
            return elf_string(elf, value_at, elf->word);
    }
    return NULL;
}

const char *elf_name(const struct elf *elf, unsigned tag)
{
    size_t cursor = 0;

    return elf_next_name(elf, tag, &cursor);
}
