/* The dynamic symbols of an ELF file or image, and their lookup by its hash tables. */
#pragma once

#include "elf_tables.h"

/* A symbol's binding and type, by the format's own numbers. */
enum {
    ELF_GLOBAL = 1,
    ELF_WEAK = 2,

    ELF_OBJECT = 1,
    ELF_FUNCTION = 2,
    ELF_THREAD_LOCAL = 6,
};

struct elf_symbol {
    const char *name;
    size_t index;
    unsigned binding, type;
    bool is_defined;
};

/* The dynamic symbols are numbered from 1 to one below this. */
size_t elf_symbol_count(const struct elf *elf);
struct elf_symbol elf_symbol_at(const struct elf *elf, size_t index);

/* Whether it is a function that this file alone is meant to define: not a weak one, nor _init or
 * _fini, which every file may have. */
bool elf_is_exported_function(const struct elf_symbol *symbol);

/* The name of one such function, or NULL. It reads little of a large library. */
const char *elf_some_function(const struct elf *elf);

/* Whether a reference to `name` could bind here. `version` is the reference's, or NULL. */
bool elf_defines(const struct elf *elf, const char *name, const char *version);

/* The same in two steps, so that a name which is looked up in many files is hashed once. */
struct elf_reference {
    const char *name, *version;
    uint32_t gnu_hash;
};

struct elf_reference elf_reference_to(const char *name, const char *version);
bool elf_supplies(const struct elf *elf, const struct elf_reference *wanted);

/* A name's hash in a table of the older kind, or as a version. */
uint32_t elf_hash(const char *name);

/* The size in bytes of the GNU hash table or, without one, of the older kind. */
size_t elf_hash_size(const struct elf *elf);
