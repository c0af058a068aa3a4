/* Looks at a library's file before the dynamic linker does, trusting none of it. dlopen waits for
 * ever on a pipe, dies of SIGBUS on a truncated library, and calls another processor's missing. */
#pragma once

#include "elf_tables.h"
#include "os_library.h"

/* Reads a sound library for this process's architecture, until elf_file_close. Otherwise it returns
 * false, and leaves `elf` zeroed. */
bool elf_file_open(struct elf *elf, const char *path);

/* It does nothing for one that is zeroed, or that reads a loaded image. */
void elf_file_close(struct elf *elf);

/* False, with the fault and its cause, if the file must not be given to dlopen. A path that cannot
 * be examined is left to dlopen, which expands $LIB and its kin. */
bool elf_file_check(const char *path, enum os_load_fault *fault, struct cause *cause);

/* Whether the path is a sound library for this process's architecture; and one with this export. */
bool elf_file_fits(const char *path);
bool elf_file_defines(const char *path, const char *symbol);
