/* Keeps what each program was made from, and how it was built. */
#pragma once

#include "builds.h"

enum program_kind {
    PROGRAM_SOURCE,
    PROGRAM_IL,
    PROGRAM_BINARY,
    PROGRAM_MADE, /* linked, or from a binary that this process built: its builds are given */
};

/* The detail of a known program. `refusal` and `builds` need the lock of known.h. */
struct program {
    enum program_kind kind;
    char *code; /* a zero follows it */
    size_t size;
    const char *refusal; /* why none of its kernels can be captured, or NULL */
    struct build *builds;
};

void programs_add_hooks(void);

/* Needs the lock. NULL for anything but a known program. */
struct program *programs_find(cl_program handle);
