/* Finds signs that a driver would load, and then misbehave. Each is given in words that follow
 * "because", for the caller to free, and names the library at fault. NULL means that there is none.
 * For the starting thread only. */
#pragma once

#include "closure.h"

/* A file with the driver's soname is loaded, which the driver's plug-ins would get. The caller
 * knows whether that is the driver itself. */
char *foresight_namesake(const struct closure *closure);

/* The driver brings an LLVM or clang, and its calls would bind to another. */
char *foresight_compiler(const struct closure *closure);
