/* Fills in a struct binary from a file of any kind. */
#pragma once

#include "binary.h"

#include <stddef.h>

/* NULL, or what is wrong with the file. `path` is not copied. */
const char *binary_open(struct binary *binary, const char *path);

/* The same for a file's bytes, into a zeroed `binary`. */
const char *binary_read(struct binary *binary, const char *data, size_t size);
