/* Reads an ELF file of either size and byte order through its dynamic segment, as the dynamic
 * linker does, trusting none of it. It is written out here so that it builds on Windows too. */
#include "elf_reader.h"

#include <stdint.h>
#include <string.h>

enum {
    SEGMENT_LOAD = 1,
    SEGMENT_DYNAMIC = 2,
    SEGMENT_INTERPRETER = 3,
    VERSION_WEAK = 2,
    TAG_NEEDED = 1,
    TAG_STRINGS = 5,
    TAG_SYMBOLS = 6,
    TAG_SONAME = 14,
    TAG_RPATH = 15,
    TAG_RUNPATH = 29,
    TAG_VERSIONS = 0x6FFFFFF0,
    TAG_DEFINED = 0x6FFFFFFC,
    TAG_WANTED = 0x6FFFFFFE,
    SECTION_DYNAMIC_SYMBOLS = 11,
    BINDING_WEAK = 2,
    MOST_SEGMENTS = 256,
    MOST_TAGS = 2 * BINARY_MOST_NEEDS,
    MOST_VERSIONS = 1024,
    LONGEST_NAME = 16384,
};

struct elf {
    const unsigned char *data;
    size_t size, word;
    bool is_big_endian;
    uint64_t segments, segment_count, dynamic, strings;
};

static uint64_t number(const struct elf *elf, uint64_t offset, size_t width)
{
    uint64_t value = 0;

    for (size_t i = 0; offset <= elf->size && width <= elf->size - offset && i < width; i++)
        value = value << 8 | elf->data[offset + (elf->is_big_endian ? i : width - 1 - i)];
    return value;
}

/* Fields 1, 2 and 4 of a segment are its offset, its address and its size in the file. */
static uint64_t segment_field(const struct elf *elf, uint64_t index, unsigned field)
{
    uint64_t start = elf->segments + index * (elf->word == 8 ? 56 : 32);

    return number(elf, start + field * elf->word, field ? elf->word : 4);
}

static uint64_t offset_of(const struct elf *elf, uint64_t address)
{
    for (uint64_t i = 0; address && i < elf->segment_count; i++) {
        if (segment_field(elf, i, 0) == SEGMENT_LOAD &&
            address - segment_field(elf, i, 2) < segment_field(elf, i, 4))
            return segment_field(elf, i, 1) + (address - segment_field(elf, i, 2));
    }
    return 0;
}

/* Part 0 of a dynamic entry is its tag, which is 0 past the last; part 1 is its value. */
static uint64_t dynamic_part(const struct elf *elf, uint64_t index, unsigned part)
{
    return index < MOST_TAGS ? number(elf, elf->dynamic + (2 * index + part) * elf->word, elf->word)
                             : 0;
}

/* The value of the first dynamic entry with this tag, or 0. */
static uint64_t tagged(const struct elf *elf, uint64_t tag)
{
    for (uint64_t i = 0; dynamic_part(elf, i, 0); i++) {
        if (dynamic_part(elf, i, 0) == tag)
            return dynamic_part(elf, i, 1);
    }
    return 0;
}

static const char *string(const struct elf *elf, uint64_t index)
{
    uint64_t at = elf->strings + index, room = at < elf->size ? elf->size - at : 0;

    if (!index || !room ||
        !memchr(elf->data + at, '\0', room < LONGEST_NAME ? (size_t)room : LONGEST_NAME))
        return NULL;
    return (const char *)elf->data + at;
}

static const char *copy(const char *text)
{
    return text ? format("%s", text) : NULL;
}

static const char *wanted_version(const struct elf *elf, uint64_t file, uint64_t index)
{
    for (unsigned steps = 0; file && steps < MOST_VERSIONS; steps++) {
        uint64_t entry = file + number(elf, file + 8, 4);

        for (uint64_t left = number(elf, file + 2, 2); left && steps++ < MOST_VERSIONS; left--) {
            if (number(elf, entry + 6, 2) == index)
                return string(elf, number(elf, entry + 8, 4));
            entry += number(elf, entry + 12, 4);
        }
        file = number(elf, file + 12, 4) ? file + number(elf, file + 12, 4) : 0;
    }
    return NULL;
}

static void read_wanted(struct binary *binary, const struct elf *elf)
{
    uint64_t file = offset_of(elf, tagged(elf, TAG_WANTED));

    for (unsigned steps = 0; file && steps < MOST_VERSIONS; steps++) {
        const char *library = copy(string(elf, number(elf, file + 4, 4)));
        uint64_t entry = file + number(elf, file + 8, 4);

        for (uint64_t left = number(elf, file + 2, 2); left && steps++ < MOST_VERSIONS; left--) {
            const char *version = string(elf, number(elf, entry + 8, 4));

            if (library && version && !(number(elf, entry + 4, 2) & VERSION_WEAK)) {
                strings_add(&binary->wanted_versions, copy(version));
                strings_add(&binary->wanted_from, library);
            }
            entry += number(elf, entry + 12, 4);
        }
        file = number(elf, file + 12, 4) ? file + number(elf, file + 12, 4) : 0;
    }
}

/* Without section headers, the strings usually follow the symbols. */
static uint64_t symbols_size(const struct elf *elf, uint64_t symbols)
{
    uint64_t sections = number(elf, 24 + 2 * elf->word, elf->word);

    for (uint64_t i = 0; i < number(elf, 36 + 3 * elf->word, 2); i++) {
        uint64_t section = sections + i * (16 + 6 * elf->word);

        if (number(elf, section + 4, 4) == SECTION_DYNAMIC_SYMBOLS)
            return number(elf, section + 8 + 3 * elf->word, elf->word);
    }
    return elf->strings > symbols ? elf->strings - symbols : 0;
}

static const char *read_symbols(struct binary *binary, const struct elf *elf)
{
    uint64_t symbols = offset_of(elf, tagged(elf, TAG_SYMBOLS)), size = symbols_size(elf, symbols);
    uint64_t versions = offset_of(elf, tagged(elf, TAG_VERSIONS)), each = elf->word == 8 ? 24 : 16;
    uint64_t wanted = offset_of(elf, tagged(elf, TAG_WANTED)), count = 0;

    for (uint64_t i = 1; symbols && i < (size < elf->size ? size : elf->size) / each; i++) {
        uint64_t symbol = symbols + i * each, tail = symbol + (elf->word == 8 ? 4 : 12);
        uint64_t at = elf->strings + number(elf, symbol, 4);

        if (at >= elf->size ||
            !binary_is_api_like((const char *)elf->data + at, (size_t)(elf->size - at)))
            continue;
        if (++count > BINARY_MOST_NAMES)
            return BINARY_TOO_MANY_NAMES;

        const char *name = string(elf, at - elf->strings);
        if (!name)
            continue;
        if (number(elf, tail + 2, 2)) {
            strings_add(&binary->exports, copy(name));
        } else if (number(elf, tail, 1) >> 4 != BINDING_WEAK) {
            const char *version =
                versions ? wanted_version(elf, wanted, number(elf, versions + 2 * i, 2) & 0x7FFF)
                         : NULL;

            strings_add(&binary->imports, copy(name));
            strings_add(&binary->import_sources, version ? copy(version) : "");
        }
    }
    return NULL;
}

static const char *read_names(struct binary *binary, const struct elf *elf)
{
    uint64_t defined = offset_of(elf, tagged(elf, TAG_DEFINED));
    const char *name;

    binary->own_name = copy(string(elf, tagged(elf, TAG_SONAME)));
    binary->rpath = copy(string(elf, tagged(elf, TAG_RPATH)));
    binary->runpath = copy(string(elf, tagged(elf, TAG_RUNPATH)));
    for (unsigned i = 0; dynamic_part(elf, i, 0); i++) {
        if (dynamic_part(elf, i, 0) != TAG_NEEDED || !(name = string(elf, dynamic_part(elf, i, 1))))
            continue;
        if (binary->needs.count == BINARY_MOST_NEEDS)
            return BINARY_TOO_MANY_NEEDS;
        strings_add(&binary->needs, copy(name));
    }
    for (unsigned i = 0; defined && i < MOST_VERSIONS; i++) {
        if ((name = string(elf, number(elf, defined + number(elf, defined + 12, 4), 4))))
            strings_add(&binary->versions, copy(name));
        defined = number(elf, defined + 16, 4) ? defined + number(elf, defined + 16, 4) : 0;
    }
    binary->is_static = !binary->needs.count;
    read_wanted(binary, elf);
    return read_symbols(binary, elf);
}

const char *elf_read(struct binary *binary, const unsigned char *data, size_t size)
{
    if (size < 64)
        return "the file is cut short";
    if (data[4] < 1 || data[4] > 2 || data[5] < 1 || data[5] > 2)
        return "its ELF header is damaged";

    struct elf elf = {
        .data = data, .size = size, .word = (size_t)4 * data[4], .is_big_endian = data[5] == 2};
    binary->bits = 8 * (unsigned)elf.word;
    binary->machine = (unsigned)number(&elf, 18, 2);
    elf.segments = number(&elf, 24 + elf.word, elf.word);
    elf.segment_count = number(&elf, 32 + 3 * elf.word, 2);
    if (!elf.segment_count)
        return "it is an object file, not a program or library";
    if (elf.segment_count > MOST_SEGMENTS)
        return "it has more than 256 segments";
    if (elf.segments > size || elf.segment_count * (elf.word == 8 ? 56 : 32) > size - elf.segments)
        return "the file is cut short";
    for (uint64_t i = 0; i < elf.segment_count; i++) {
        uint64_t offset = segment_field(&elf, i, 1), length = segment_field(&elf, i, 4);

        if (length && (offset > size || length > size - offset))
            return "the file is cut short";
        if (segment_field(&elf, i, 0) == SEGMENT_DYNAMIC)
            elf.dynamic = offset;
        if (segment_field(&elf, i, 0) == SEGMENT_INTERPRETER && length && length < LONGEST_NAME)
            binary->interpreter = format("%.*s", (int)length, (const char *)data + offset);
    }
    elf.strings = elf.dynamic ? offset_of(&elf, tagged(&elf, TAG_STRINGS)) : 0;
    binary->is_static = true;
    return elf.strings ? read_names(binary, &elf) : NULL;
}
