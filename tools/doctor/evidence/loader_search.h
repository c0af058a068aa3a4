/* Finds which OpenCL loaders there are, which one programs get, and what that one lists. */
#pragma once

#include "common/binaries/places.h"
#include "trial.h"

struct found_loader {
    struct binary binary;
    struct place place;
    const char *name;   /* that it is asked for by */
    const char *damage; /* NULL if it can be read */
    bool wins;
    bool comes_first; /* no loader that fits is before it */
};

struct found_loaders {
    struct found_loader *items; /* in search order */
    size_t count;
};

/* For a program with no search path of its own, under each name that programs use. */
struct found_loaders loader_search_run(void);

/* The first that wins under this name, or NULL. */
const struct found_loader *loader_search_winner(const struct found_loaders *loaders,
                                                const char *name);

/* Whether the system finds any file by the loader's second name. */
bool loader_search_finds_alias(void);

/* Has another loader list its platforms, in a child. */
struct trial loader_search_ask(const char *path);
