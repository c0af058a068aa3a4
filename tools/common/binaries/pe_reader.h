/* Reads a Windows program or DLL. */
#pragma once

#include "binary.h"

#include <stddef.h>

/* NULL, or what is wrong with it. */
const char *pe_read(struct binary *binary, const void *data, size_t size);
