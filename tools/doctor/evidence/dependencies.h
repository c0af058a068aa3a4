/* Follows a file's dependencies as the system would, without running anything. */
#pragma once

#include "loader_search.h"

/* A file that is loaded, with the name that it is asked for by. */
struct loaded_file {
    const struct chain *link;
    const char *name; /* NULL for the first */
};

struct unmet_need {
    const struct chain *user;
    const char *name;
    bool is_loader;
    struct binary misfit; /* a file of that name for another architecture; no path if none */
    const char *damaged, *damage; /* or one that cannot be read, and why */
};

struct dependencies {
    struct loaded_file *files; /* breadth first, as they would be loaded */
    struct unmet_need *unmet;
    size_t file_count, unmet_count;

    /* A loader is whatever supplies imports of OpenCL's functions. Those passed over are here too.
     */
    struct found_loaders loaders;
    bool wants_loader;
};

/* `path` may also be a program's name. Returns NULL, or why the file cannot be examined. */
const char *dependencies_follow(const char *path, struct dependencies *found);

/* The first loader that it gets, or NULL. */
const struct found_loader *dependencies_loader(const struct dependencies *found);

/* The imports of all its files that this loader of theirs does not have. */
struct strings dependencies_lacking(const struct dependencies *found,
                                    const struct found_loader *loader);

/* How a driver would fare beside those files. */
struct driver_outlook {
    const char *path;              /* NULL if it is not found */
    const char *user;              /* the first of its files with a need that is not met, or NULL */
    const char *missing;           /* a library that this needs; or NULL, and then */
    const char *too_old, *version; /* a library that lacks a version */
};

struct driver_outlook dependencies_of_driver(const struct dependencies *found, const char *library);
