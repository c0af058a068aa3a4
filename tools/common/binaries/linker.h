/* The dynamic linker's own list of libraries: glibc's cache, or musl's list of folders. Each
 * function takes the root of a system, which is "/" for the running one. */
#pragma once

#include "common/string_list.h"
#include "os_library.h"

#include <stddef.h>

/* "etc/ld-musl-x86_64.path" if this program runs on musl, and otherwise NULL. */
const char *linker_musl_file(void);

/* The text of that file, or what applies without it. */
const char *linker_musl_folders(const char *root);

/* The files that the list offers for `name`, best first, as that system spells them. */
struct strings linker_find(const char *root, const char *name);
struct strings linker_find_in_cache(const char *cache, size_t size, const char *name);

/* Where searches keep the running system's cache, which is read only once. */
struct os_stamp_memo *linker_cache(void);

/* Call it once that cache has been rebuilt. */
void linker_forget(void);

/* In words, what puts this file on the list. */
const char *linker_why(const char *root, const char *path);

/* A file's text, or NULL. */
const char *linker_read(const char *root, const char *path, size_t *size);
