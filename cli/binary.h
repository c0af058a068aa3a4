/* What a program or library needs and offers, read from its file without running it. */
#pragma once

#include "util.h"

struct binary {
    const char *path;
    bool is_pe;
    unsigned bits, machine;
    const char *own_name, *rpath, *runpath; /* each may be NULL */
    bool is_static;
    bool is_clshim;
    const char *maker; /* of a loader, as far as its text tells */
    struct strings needs;

    /* Only the names that start with "cl". An import's source is its DLL, or its ELF version. */
    struct strings imports, import_sources, exports, versions;
};

/* NULL, or what is wrong with the file. */
const char *binary_open(struct binary *binary, const char *path);

/* "x86-64", and "64-bit x86-64" */
const char *binary_processor(const struct binary *binary);
const char *binary_architecture(const struct binary *binary);
bool binary_fits(const struct binary *library, const struct binary *user);

/* Whether a file or soname is that of an OpenCL loader, or a wheel's renamed copy of one. */
bool binary_is_loader_name(const char *name);

const char *elf_read(struct binary *binary, const unsigned char *data, size_t size);
