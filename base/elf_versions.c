#include "elf_versions.h"

#include <string.h>

enum {
    VERSION_IS_WEAK = 2,
    VERSION_NUMBER = 0x7FFF, /* the top bit marks a version that is not the default one */
    MOST_STEPS = 1024,       /* along a list of versions */
};

/* Where the offset in an entry's `field` leads, or 0 at the end of a list. */
static size_t follow(const struct elf *elf, size_t entry, size_t field)
{
    size_t offset = elf_number(elf, entry + field, 4);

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
    version->number = (unsigned)elf_number(elf, version->entry + 4, 2);
    version->name = elf_string(elf, follow(elf, version->entry, 12), 4);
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
    version->library = elf_string(elf, version->group + 4, 4);
    version->is_weak = elf_number(elf, version->entry + 4, 2) & VERSION_IS_WEAK;
    version->number = (unsigned)elf_number(elf, version->entry + 6, 2) & VERSION_NUMBER;
    version->name = elf_string(elf, version->entry + 8, 4);
    return true;
}

const char *elf_symbol_version(const struct elf *elf, size_t index)
{
    struct elf_version defined = {0}, needed = {0};
    size_t table = elf->tables[ELF_SYMBOL_VERSIONS];

    if (!table)
        return NULL;

    /* The first two numbers stand for no version. */
    size_t wanted = elf_number(elf, table + 2 * index, 2) & VERSION_NUMBER;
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
