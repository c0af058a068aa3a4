/* Reads what a library's file needs and offers, without loading it and trusting none of it. */
#pragma once

#include "elf_tables.h"

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct elf_view {
    struct elf elf;
    dev_t device;
    ino_t inode;
};

/* False unless the file is a dynamic library of this process's architecture. The strings that the
 * other functions give last until it is closed. */
bool elf_view_open(struct elf_view *view, const char *path);
void elf_view_close(struct elf_view *view);

/* Whether `path` leads to the same file. */
bool elf_view_is_of(const struct elf_view *view, const char *path);

/* The `index`th string with this tag, such as DT_NEEDED; NULL past the last. */
const char *elf_view_name(const struct elf_view *view, long tag, size_t index);

bool elf_view_defines_symbol(const struct elf_view *view, const char *name);
bool elf_view_defines_version(const struct elf_view *view, const char *name);

/* Whether `library`, which `user` knows by `name`, has every version that `user` asks of it. */
bool elf_view_satisfies(const struct elf_view *library, const char *name,
                        const struct elf_view *user);
