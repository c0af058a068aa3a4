#include "elf_reader.h"

#include "elf_symbols.h"
#include "elf_versions.h"

#include <string.h>

/* NULL for a string that is absent or damaged. */
static const char *copy(const char *text)
{
    if (!text || !*text)
        return NULL;
    return format("%s", text);
}

static void read_versions(struct binary *binary, const struct elf *elf)
{
    struct elf_version defined = {0}, needed = {0};

    while (elf_next_defined_version(elf, &defined)) {
        if (*defined.name)
            strings_add(&binary->versions, copy(defined.name));
    }
    while (elf_next_needed_version(elf, &needed)) {
        if (*needed.library && *needed.name && !needed.is_weak) {
            strings_add(&binary->wanted_versions, copy(needed.name));
            strings_add(&binary->wanted_from, copy(needed.library));
        }
    }
}

static void add_import(struct binary *binary, const char *name, const char *version)
{
    if (!version)
        version = "";
    strings_add(&binary->imports, copy(name));
    strings_add(&binary->import_sources, format("%s", version));
}

static const char *read_symbols(struct binary *binary, const struct elf *elf)
{
    size_t count = elf_symbol_count(elf), names = 0;

    for (size_t i = 1; i < count; i++) {
        struct elf_symbol symbol = elf_symbol_at(elf, i);

        if (!binary_is_api_like(symbol.name, strlen(symbol.name))) {
            binary->other_exports += elf_is_exported_function(&symbol);
            continue;
        }
        if (++names > BINARY_MOST_NAMES)
            return BINARY_TOO_MANY_NAMES;
        if (symbol.is_defined)
            strings_add(&binary->exports, copy(symbol.name));
        else if (symbol.binding != ELF_WEAK)
            add_import(binary, symbol.name, elf_symbol_version(elf, i));
    }
    return NULL;
}

static const char *read_needs(struct binary *binary, const struct elf *elf)
{
    const char *name;

    for (size_t cursor = 0; (name = elf_next_name(elf, ELF_NEEDED, &cursor));) {
        if (binary->needs.count == BINARY_MOST_NEEDS)
            return BINARY_TOO_MANY_NEEDS;
        if (*name)
            strings_add(&binary->needs, copy(name));
    }
    binary->is_static = !binary->needs.count;
    return NULL;
}

const char *elf_read(struct binary *binary, const unsigned char *data, size_t size)
{
    struct elf elf;
    const char *damage = elf_open(&elf, data, size);

    binary->bits = 8 * (unsigned)elf.word;
    binary->machine = elf.machine;
    if (damage)
        return damage;
    binary->interpreter = copy(elf_interpreter(&elf));
    binary->own_name = copy(elf_name(&elf, ELF_SONAME));
    binary->rpath = copy(elf_name(&elf, ELF_RPATH));
    binary->runpath = copy(elf_name(&elf, ELF_RUNPATH));
    read_versions(binary, &elf);
    damage = read_needs(binary, &elf);
    if (damage)
        return damage;
    return read_symbols(binary, &elf);
}
