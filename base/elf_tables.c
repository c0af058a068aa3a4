#include "elf_tables.h"

#include <string.h>

enum {
    SEGMENT_LOAD = 1,
    SEGMENT_DYNAMIC = 2,
    SEGMENT_INTERPRETER = 3,
    SECTION_DYNAMIC_SYMBOLS = 11,
    VERSION_IS_WEAK = 2,
    VERSION_NUMBER = 0x7FFF, /* the top bit marks a version that is not the default one */

    SHORTEST_FILE = 64,
    MOST_SEGMENTS = 256,
    MOST_TAGS = 8192,
    MOST_STEPS = 1024, /* along a list of versions, or a chain of symbols */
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

/* One that is too large for this process lies outside any file, and so does SIZE_MAX. */
static size_t number(const struct elf *elf, size_t at, size_t width)
{
    const unsigned char *bytes = (const unsigned char *)(elf->start + at);
    uint64_t value = 0;

    if (!holds(elf, at, width))
        return 0;
    if (width == sizeof value && elf->is_big_endian == this_processor_is_big_endian()) {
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

static size_t word_at(const struct elf *elf, size_t at)
{
    return number(elf, at, elf->word);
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

/* The string whose place in the table of strings is written at `at`. */
static const char *string_named_at(const struct elf *elf, size_t at, size_t width)
{
    return text_at(elf, elf->tables[ELF_STRINGS] + number(elf, at, width));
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

    return (struct segment){.type = number(elf, at, 4),
                            .offset = word_at(elf, at + elf->word),
                            .address = word_at(elf, at + 2 * elf->word),
                            .size = word_at(elf, at + 4 * elf->word)};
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

/* glibc adds the base to some entries, on most processors, and musl to none. Every table lies near
 * the dynamic section. */
static size_t position_in_memory(size_t dynamic, size_t address, uintptr_t base)
{
    if (distance(address, dynamic) < distance(base + address, dynamic))
        return address;
    return base + address;
}

/* The tag of a dynamic entry, which is 0 past the last. `*value_at` gets its value's position. */
static size_t tag_at(const struct elf *elf, size_t index, size_t *value_at)
{
    size_t at = elf->dynamic + 2 * index * elf->word;

    *value_at = at + elf->word;
    if (!elf->dynamic || index >= MOST_TAGS)
        return 0;
    return word_at(elf, at);
}

static void find_tables(struct elf *elf, uintptr_t base)
{
    size_t tag, value_at;

    for (size_t i = 0; (tag = tag_at(elf, i, &value_at)); i++) {
        for (size_t table = 0; table < ELF_TABLES; table++) {
            if (tag != table_tags[table])
                continue;
            if (elf->start)
                elf->tables[table] = position_in_file(elf, word_at(elf, value_at));
            else
                elf->tables[table] = position_in_memory(elf->dynamic, word_at(elf, value_at), base);
        }
    }
    if (!elf->tables[ELF_STRINGS]) {
        memset(elf->tables, 0, sizeof elf->tables);
        elf->dynamic = 0;
    }
}

static const char *read_segments(struct elf *elf, size_t file_size, size_t *dynamic_size)
{
    elf->segments = word_at(elf, 24 + elf->word);
    elf->segment_count = number(elf, 32 + 3 * elf->word, 2);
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
    elf->machine = (unsigned)number(elf, 18, 2);
    return NULL;
}

const char *elf_open(struct elf *elf, const void *data, size_t size)
{
    const char *damage = read_header(elf, data, size);
    size_t dynamic_size;

    if (!damage)
        damage = read_segments(elf, size, &dynamic_size);
    if (!damage)
        find_tables(elf, 0);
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
    find_tables(elf, 0);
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
    find_tables(elf, base);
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
    return (const char *)position_in_memory((uintptr_t)dynamic, strings, base) + soname;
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
            return string_named_at(elf, value_at, elf->word);
    }
    return NULL;
}

const char *elf_name(const struct elf *elf, unsigned tag)
{
    size_t cursor = 0;

    return elf_next_name(elf, tag, &cursor);
}

/* The GNU table has a count of buckets, the first symbol that it covers, a count of filter words
 * and one more number. Then come the filter, the buckets, and a hash for each symbol, whose low bit
 * ends a chain. */
struct gnu_hash {
    size_t bucket_count, first, buckets, chains;
};

static struct gnu_hash gnu_hash_of(const struct elf *elf)
{
    size_t at = elf->tables[ELF_GNU_HASH];
    struct gnu_hash table = {.bucket_count = number(elf, at, 4),
                             .first = number(elf, at + 4, 4),
                             .buckets = at + 16 + number(elf, at + 8, 4) * elf->word};

    table.chains = table.buckets + 4 * table.bucket_count;
    if (table.bucket_count > elf->size / 4)
        table.bucket_count = 0;
    return table;
}

static size_t chain_entry(const struct elf *elf, const struct gnu_hash *table, size_t index)
{
    return number(elf, table->chains + 4 * (index - table->first), 4);
}

/* The last chain ends with the last symbol. 0 if the table is empty. */
static size_t count_by_gnu_hash(const struct elf *elf)
{
    struct gnu_hash table = gnu_hash_of(elf);
    size_t last = 0;

    for (size_t i = 0; i < table.bucket_count; i++) {
        size_t start = number(elf, table.buckets + 4 * i, 4);

        if (start > last)
            last = start;
    }
    if (!last)
        return 0;
    for (size_t i = 0; i < MOST_STEPS && !(chain_entry(elf, &table, last) & 1); i++)
        last++;
    return last + 1;
}

static size_t symbol_size(const struct elf *elf)
{
    return 2 * elf->word + 8;
}

/* For a file that exports nothing. Without section headers, the strings usually follow the symbols.
 */
static size_t count_by_layout(const struct elf *elf)
{
    size_t count = 0;

    if (elf->start && !elf->is_excerpt)
        count = number(elf, 36 + 3 * elf->word, 2);
    for (size_t i = 0; i < count; i++) {
        size_t section = word_at(elf, 24 + 2 * elf->word) + i * (16 + 6 * elf->word);

        if (number(elf, section + 4, 4) == SECTION_DYNAMIC_SYMBOLS)
            return word_at(elf, section + 8 + 3 * elf->word) / symbol_size(elf);
    }
    if (!elf->start || elf->tables[ELF_STRINGS] < elf->tables[ELF_SYMBOLS])
        return 0;
    return (elf->tables[ELF_STRINGS] - elf->tables[ELF_SYMBOLS]) / symbol_size(elf);
}

size_t elf_symbol_count(const struct elf *elf)
{
    size_t count = 0, most = elf->size / symbol_size(elf);

    if (!elf->tables[ELF_SYMBOLS])
        return 0;
    if (elf->tables[ELF_GNU_HASH])
        count = count_by_gnu_hash(elf);
    else if (elf->tables[ELF_HASH])
        count = number(elf, elf->tables[ELF_HASH] + 4, 4);
    if (!count)
        count = count_by_layout(elf);
    if (count > most)
        return most;
    return count;
}

size_t elf_hash_size(const struct elf *elf)
{
    size_t count = elf_symbol_count(elf);

    if (!elf->tables[ELF_GNU_HASH])
        return 4 * (2 + number(elf, elf->tables[ELF_HASH], 4) + count);

    struct gnu_hash table = gnu_hash_of(elf);
    size_t size = table.chains - elf->tables[ELF_GNU_HASH];
    if (count > table.first)
        size += 4 * (count - table.first);
    return size;
}

struct elf_symbol elf_symbol_at(const struct elf *elf, size_t index)
{
    size_t at = elf->tables[ELF_SYMBOLS] + index * symbol_size(elf), kind_at = at + 4;

    /* In the small format, the value and the size come before the kind. */
    if (elf->word == 4)
        kind_at += 8;

    unsigned kind = (unsigned)number(elf, kind_at, 1);
    return (struct elf_symbol){.name = string_named_at(elf, at, 4),
                               .index = index,
                               .binding = kind >> 4,
                               .type = kind & 15,
                               .is_defined = number(elf, kind_at + 2, 2) != 0};
}

bool elf_is_exported_function(const struct elf_symbol *symbol)
{
    if (!symbol->is_defined || symbol->binding != ELF_GLOBAL || symbol->type != ELF_FUNCTION)
        return false;
    return strcmp(symbol->name, "_init") != 0 && strcmp(symbol->name, "_fini") != 0;
}

const char *elf_some_function(const struct elf *elf)
{
    size_t start = 1, count = 0;

    /* Counting means reading every bucket, so the symbols before some bucket's are tried first. */
    if (elf->tables[ELF_GNU_HASH]) {
        struct gnu_hash table = gnu_hash_of(elf);

        start = table.first;
        for (size_t i = table.bucket_count; i && !count; i--)
            count = number(elf, table.buckets + 4 * (i - 1), 4);
    }
    for (size_t i = start; i < count || i < (count = elf_symbol_count(elf)); i++) {
        struct elf_symbol symbol = elf_symbol_at(elf, i);

        if (elf_is_exported_function(&symbol))
            return symbol.name;
    }
    return NULL;
}

const char *elf_symbol_version(const struct elf *elf, size_t index)
{
    struct elf_version defined = {0}, needed = {0};
    size_t table = elf->tables[ELF_SYMBOL_VERSIONS];

    if (!table)
        return NULL;

    /* The first two numbers stand for no version. */
    size_t wanted = number(elf, table + 2 * index, 2) & VERSION_NUMBER;
    if (wanted < 2)
        return NULL;
    while (elf_next_defined_version(elf, &defined)) {
        if (defined.number == wanted)
            return defined.name;
    }
    while (elf_next_needed_version(elf, &needed)) {
        if (needed.number == wanted)
            return needed.name;
    }
    return NULL;
}

static bool is_definition(const struct elf *elf, size_t index, const char *name,
                          const char *version)
{
    struct elf_symbol symbol = elf_symbol_at(elf, index);

    if (!symbol.is_defined || strcmp(symbol.name, name) != 0)
        return false;
    if (!version)
        return true;

    const char *own = elf_symbol_version(elf, index);
    return !own || strcmp(own, version) == 0;
}

static bool is_in_gnu_hash(const struct elf *elf, const char *name, const char *version)
{
    struct gnu_hash table = gnu_hash_of(elf);
    uint32_t hash = 5381;

    if (!table.bucket_count)
        return false;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;

    size_t index = number(elf, table.buckets + 4 * (hash % table.bucket_count), 4);
    for (size_t i = 0; index && i < MOST_STEPS; i++, index++) {
        size_t entry = chain_entry(elf, &table, index);

        if ((entry | 1) == (hash | 1) && is_definition(elf, index, name, version))
            return true;
        if (entry & 1)
            break;
    }
    return false;
}

uint32_t elf_hash(const char *name)
{
    uint32_t hash = 0;

    for (; *name; name++) {
        hash = (hash << 4) + (unsigned char)*name;
        hash ^= (hash >> 24) & 0xF0;
    }
    return hash & 0x0FFFFFFF;
}

/* The older table has a count of buckets and one of symbols, the buckets, and each symbol's next.
 */
static bool is_in_hash(const struct elf *elf, const char *name, const char *version)
{
    size_t at = elf->tables[ELF_HASH], bucket_count = number(elf, at, 4);

    if (!bucket_count)
        return false;

    size_t index = number(elf, at + 8 + 4 * (elf_hash(name) % bucket_count), 4);
    for (size_t i = 0; index && i < MOST_STEPS; i++) {
        if (is_definition(elf, index, name, version))
            return true;
        index = number(elf, at + 8 + 4 * (bucket_count + index), 4);
    }
    return false;
}

bool elf_defines(const struct elf *elf, const char *name, const char *version)
{
    if (!elf->tables[ELF_SYMBOLS])
        return false;
    if (elf->tables[ELF_GNU_HASH])
        return is_in_gnu_hash(elf, name, version);
    return elf->tables[ELF_HASH] && is_in_hash(elf, name, version);
}

/* Where the offset in an entry's `field` leads, or 0 at the end of a list. */
static size_t follow(const struct elf *elf, size_t entry, size_t field)
{
    size_t offset = number(elf, entry + field, 4);

    if (!offset)
        return 0;
    return entry + offset;
}

bool elf_next_defined_version(const struct elf *elf, struct elf_version *version)
{
    if (version->steps++)
        version->entry = follow(elf, version->entry, 16);
    else
        version->entry = elf->tables[ELF_DEFINED_VERSIONS];
    if (!version->entry || version->steps > MOST_STEPS)
        return false;
    version->number = (unsigned)number(elf, version->entry + 4, 2);
    version->name = string_named_at(elf, follow(elf, version->entry, 12), 4);
    return true;
}

/* Each library has a group, with a list of its own. */
bool elf_next_needed_version(const struct elf *elf, struct elf_version *version)
{
    if (version->steps++) {
        version->entry = follow(elf, version->entry, 12);
        if (!version->entry)
            version->group = follow(elf, version->group, 12);
    } else {
        version->group = elf->tables[ELF_NEEDED_VERSIONS];
    }
    if (version->group && !version->entry)
        version->entry = follow(elf, version->group, 8);
    if (!version->entry || version->steps > MOST_STEPS)
        return false;
    version->library = string_named_at(elf, version->group + 4, 4);
    version->is_weak = number(elf, version->entry + 4, 2) & VERSION_IS_WEAK;
    version->number = (unsigned)number(elf, version->entry + 6, 2) & VERSION_NUMBER;
    version->name = string_named_at(elf, version->entry + 8, 4);
    return true;
}

bool elf_defines_version(const struct elf *elf, const char *name)
{
    struct elf_version version = {0};

    while (elf_next_defined_version(elf, &version)) {
        if (strcmp(version.name, name) == 0)
            return true;
    }
    return false;
}

/* The dynamic linker lets a library without any versions pass. */
const char *elf_lacking_version(const struct elf *library, const char *name, const struct elf *user)
{
    struct elf_version need = {0};

    if (!library->tables[ELF_DEFINED_VERSIONS])
        return NULL;
    while (elf_next_needed_version(user, &need)) {
        if (!need.is_weak && strcmp(need.library, name) == 0 &&
            !elf_defines_version(library, need.name))
            return need.name;
    }
    return NULL;
}
