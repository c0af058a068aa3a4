/* The files that a system would consider for a library's name, in order. */
#pragma once

#include "binary.h"

enum place_kind {
    PLACE_FULL_PATH,
    PLACE_PRELOAD,  /* LD_PRELOAD */
    PLACE_RPATH,    /* an RPATH or a RUNPATH */
    PLACE_VARIABLE, /* LD_LIBRARY_PATH or PATH */
    PLACE_BUNDLED,  /* it came with a Windows file */
    PLACE_SYSTEM,
};

/* What puts a file on the list. */
struct reason {
    enum place_kind kind;
    const char *words;
};

struct place {
    const char *path;
    struct reason why;
};

/* A zeroed list is empty. */
struct places {
    struct place *items;
    size_t count;
};

/* A file that needs a library, and what loaded that file. */
struct chain {
    struct binary binary;
    const struct chain *parent;
};

/* Adds the file if it exists and is not listed yet. */
void places_add(struct places *places, const char *path, struct reason why);

/* The same for `name` in a folder; in any case, as on Windows, if `any_case`. */
void places_add_in(struct places *places, const char *folder, const char *name, bool any_case,
                   struct reason why);

/* Where a Windows file's DLLs lie wherever it is: beside it, and in a wheel's NAME.libs folder. */
void places_add_bundled(struct places *places, const char *name, const struct chain *user);
