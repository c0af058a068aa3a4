/* Loads a settled closure: its shared members into the host, and its private ones into a driver's
 * namespace. Each step goes through a generated object that only needs others. It names each file
 * by its path, so that no search path has a say. Any thread may take these steps. */
#pragma once

#include "imports.h"
#include "sharing.h"

/* All that lasts of one isolated driver. */
struct space {
    size_t number; /* of its hooks */
    long id;       /* the linker's */
    struct sharing_rules rules;
    struct search_user driver;
    struct imports imports;
    struct global_list globals;
};

/* The two files that load the private members. */
struct loading {
    struct generated_file root, first;
};

/* Starts an empty closure for something that the space is to load. */
void loading_begin_closure(const struct space *space, struct closure *closure);

/* The first two steps. The shared members stay loaded for good. `flags` are those of dlopen. */
bool loading_share(struct closure *closure, int flags, struct cause *cause);
bool loading_prepare(struct loading *loading, const struct space *space, struct closure *closure,
                     const struct globals *globals, struct cause *cause);

/* Runs the constructors. The handle is that of the library at `path`. If it is NULL, dlerror has
 * the reason. */
void *loading_finish(struct loading *loading, const struct space *space, const char *path,
                     int flags);
