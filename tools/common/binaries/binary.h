/* What a program or library needs and offers, read from its file without running it. */
#pragma once

#include "common/string_list.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    BINARY_MOST_NEEDS = 4096,
    BINARY_MOST_NAMES = 4096,
};

#define BINARY_TOO_MANY_NEEDS "it needs more than 4096 libraries"
#define BINARY_TOO_MANY_NAMES "it has more than 4096 names like OpenCL's"

struct binary {
    const char *path;
    bool is_pe;
    unsigned bits, machine;
    const char *own_name, *rpath, *runpath, *interpreter; /* each may be NULL */
    bool is_static;
    bool is_clshim;
    bool is_loader;    /* it looks for registered drivers */
    const char *maker; /* of a loader, as far as its text tells */
    struct strings needs;

    /* The ELF symbol versions that it needs, and the library that each is to come from. */
    struct strings wanted_versions, wanted_from;

    /* Only the names like OpenCL's. An import's source is its DLL, or its ELF version. */
    struct strings imports, import_sources, exports, versions;
    size_t other_exports; /* how many functions it exports under any other names */
};

/* "x86-64", and "64-bit x86-64" */
const char *binary_processor(const struct binary *binary);
const char *binary_architecture(const struct binary *binary);
bool binary_fits(const struct binary *library, const struct binary *user);

/* Whether it offers what a driver, or a whole OpenCL library that is no loader, would. */
bool binary_is_driver(const struct binary *binary);

/* For the readers of each format. */

static inline bool binary_is_api_like(const char *name, size_t room)
{
    return room > 2 && name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}
