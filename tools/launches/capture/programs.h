/* Keeps what each program was made from, and how it was built. */
#pragma once

#include "recipe.h"

enum program_kind {
    PROGRAM_SOURCE,
    PROGRAM_IL,
    PROGRAM_BINARY,
    PROGRAM_LINKED,
};

/* The detail of a known program. It does not change while the program has kernels. */
struct program {
    enum program_kind kind;
    char *code; /* a zero follows it */
    size_t size;
    const char *refusal;
    bool may_have_globals;
    struct recipe recipe;
    bool is_stored; /* the recipe's files are in the folder */
};

void programs_add_hooks(void);
