/* The files that came with this command. */
#pragma once

#include "binary.h"

#include <stddef.h>

/* The first of these paths, from this program's folder, that is a file; or NULL. */
const char *own_file(const char *const *relative, size_t count);

/* What this program is built for. Its file is read once. */
const struct binary *own_binary(void);

/* The loader that belongs with this program; and, of those that came with it, the one that fits
 * `user`. Either is NULL if there is none. */
const char *own_loader(void);
const char *own_loader_for(const struct binary *user);
