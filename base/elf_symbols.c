#include "elf_symbols.h"

#include "elf_versions.h"

#include <string.h>

enum {
    SECTION_DYNAMIC_SYMBOLS = 11,
    MOST_STEPS = 1024, /* along a chain of symbols */
};

/* The GNU table has a count of buckets, the first symbol that it covers, a count of filter words
 * and one more number. Then come the filter, the buckets, and a hash for each symbol, whose low bit
 * ends a chain. */
struct gnu_hash {
    size_t bucket_count, first, buckets, chains;
};

static struct gnu_hash gnu_hash_of(const struct elf *elf)
{
    size_t at = elf->tables[ELF_GNU_HASH];
    struct gnu_hash table = {.bucket_count = elf_number(elf, at, 4),
                             .first = elf_number(elf, at + 4, 4),
                             .buckets = at + 16 + elf_number(elf, at + 8, 4) * elf->word};

    table.chains = table.buckets + 4 * table.bucket_count;
    if (table.bucket_count > elf->size / 4)
        table.bucket_count = 0;
    return table;
}

static size_t chain_entry(const struct elf *elf, const struct gnu_hash *table, size_t index)
{
    return elf_number(elf, table->chains + 4 * (index - table->first), 4);
}

/* The last chain ends with the last symbol. 0 if the table is empty. */
static size_t count_by_gnu_hash(const struct elf *elf)
{
    struct gnu_hash table = gnu_hash_of(elf);
    size_t last = 0;

    for (size_t i = 0; i < table.bucket_count; i++) {
        size_t start = elf_number(elf, table.buckets + 4 * i, 4);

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
        count = elf_number(elf, 36 + 3 * elf->word, 2);
    for (size_t i = 0; i < count; i++) {
        size_t section = elf_word(elf, 24 + 2 * elf->word) + i * (16 + 6 * elf->word);

        if (elf_number(elf, section + 4, 4) == SECTION_DYNAMIC_SYMBOLS)
            return elf_word(elf, section + 8 + 3 * elf->word) / symbol_size(elf);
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
        count = elf_number(elf, elf->tables[ELF_HASH] + 4, 4);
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
        return 4 * (2 + elf_number(elf, elf->tables[ELF_HASH], 4) + count);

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

    unsigned kind = (unsigned)elf_number(elf, kind_at, 1);
    return (struct elf_symbol){.name = elf_string(elf, at, 4),
                               .index = index,
                               .binding = kind >> 4,
                               .type = kind & 15,
                               .is_defined = elf_number(elf, kind_at + 2, 2) != 0};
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
            count = elf_number(elf, table.buckets + 4 * (i - 1), 4);
    }
    for (size_t i = start; i < count || i < (count = elf_symbol_count(elf)); i++) {
        struct elf_symbol symbol = elf_symbol_at(elf, i);

        if (elf_is_exported_function(&symbol))
            return symbol.name;
    }
    return NULL;
}

static bool is_definition(const struct elf *elf, size_t index, const struct elf_reference *wanted)
{
    struct elf_symbol symbol = elf_symbol_at(elf, index);

    if (!symbol.is_defined || strcmp(symbol.name, wanted->name) != 0)
        return false;
    if (!wanted->version)
        return true;

    const char *own = elf_symbol_version(elf, index);
    return !own || strcmp(own, wanted->version) == 0;
}

struct elf_reference elf_reference_to(const char *name, const char *version)
{
    uint32_t hash = 5381;

    for (const char *at = name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    return (struct elf_reference){name, version, hash};
}

static bool is_in_gnu_hash(const struct elf *elf, const struct elf_reference *wanted)
{
    struct gnu_hash table = gnu_hash_of(elf);
    const uint32_t hash = wanted->gnu_hash;

    if (!table.bucket_count)
        return false;

    size_t index = elf_number(elf, table.buckets + 4 * (hash % table.bucket_count), 4);
    for (size_t i = 0; index && i < MOST_STEPS; i++, index++) {
        size_t entry = chain_entry(elf, &table, index);

        if ((entry | 1) == (hash | 1) && is_definition(elf, index, wanted))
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
static bool is_in_hash(const struct elf *elf, const struct elf_reference *wanted)
{
    size_t at = elf->tables[ELF_HASH], bucket_count = elf_number(elf, at, 4);

    if (!bucket_count)
        return false;

    size_t index = elf_number(elf, at + 8 + 4 * (elf_hash(wanted->name) % bucket_count), 4);
    for (size_t i = 0; index && i < MOST_STEPS; i++) {
        if (is_definition(elf, index, wanted))
            return true;
        index = elf_number(elf, at + 8 + 4 * (bucket_count + index), 4);
    }
    return false;
}

bool elf_supplies(const struct elf *elf, const struct elf_reference *wanted)
{
    if (!elf->tables[ELF_SYMBOLS])
        return false;
    if (elf->tables[ELF_GNU_HASH])
        return is_in_gnu_hash(elf, wanted);
    return elf->tables[ELF_HASH] && is_in_hash(elf, wanted);
}

bool elf_defines(const struct elf *elf, const char *name, const char *version)
{
    const struct elf_reference wanted = elf_reference_to(name, version);

    return elf_supplies(elf, &wanted);
}
