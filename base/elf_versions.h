/* The symbol versions that an ELF file or image defines and needs. */
#pragma once

#include "elf_tables.h"

/* A version, and the place that a walk over them has reached. It starts zeroed. */
struct elf_version {
    const char *name;
    const char *library; /* that it is needed from */
    unsigned number;     /* by which symbols name it */
    bool is_weak;
    size_t group, entry, steps;
};

/* False past the last. The first that a library defines is its own name. */
bool elf_next_defined_version(const struct elf *elf, struct elf_version *version);
bool elf_next_needed_version(const struct elf *elf, struct elf_version *version);

/* The version that a symbol is defined or needed in, or NULL. */
const char *elf_symbol_version(const struct elf *elf, size_t index);

bool elf_defines_version(const struct elf *elf, const char *name);

/* A version that `user` needs from the library that it knows as `name`, and for lack of which the
 * dynamic linker would refuse `library`; or NULL. */
const char *elf_lacking_version(const struct elf *library, const char *name,
                                const struct elf *user);
