/* What the code that one kernel can reach does, as far as a verdict depends on it. No driver says
 * this, so it is read from the source: from the kernel, through the functions, types and macros
 * that it names. Every branch of an #if counts, and where the kernel cannot be made out, the whole
 * program does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct traits {
    bool uses_floats; /* of any size */
    bool uses_doubles;
    bool reinterprets; /* it casts a pointer, or a value's bits */
    bool has_atomics;
    bool uses_atomic_results; /* so that which work-item gets which place may vary */
};

/* Takes all the sources and headers of a program, and all its options. */
struct traits_program {
    const char *const *sources, *const *options;
    size_t source_count, option_count;
};

struct traits traits_of_kernel(const struct traits_program *program, const char *kernel);
