/* Reads an ELF file. */
#pragma once

#include "binary.h"

#include <stddef.h>

/* NULL, or what is wrong with it. */
const char *elf_read(struct binary *binary, const unsigned char *data, size_t size);
