/* Loads a driver apart from the libraries of the host, or of other drivers, that it clashes with.
 * docs/isolation.md has the rules and the limits.
 *
 * Deciding:
 *   isolation_linux.c  takes the steps below, and falls back to plain loading
 *   closure.c          finds the libraries that a file needs, and a better copy where one lacks
 *   member.c           is one of those libraries
 *   foresight.c        finds a reason to isolate a driver before it is loaded
 *   binding.c          finds a reason to bind a plainly loaded driver's calls at once
 *   compilers.c        knows an LLVM or a clang
 *   other_drivers.c    knows what the other drivers bring
 *   sharing.c          says which libraries an isolated driver gets copies of
 *
 * Loading, on glibc:
 *   space.c            makes a link namespace for a driver
 *   loading.c          loads a closure, partly into that and partly into the host
 *   stand_in.c         gives that namespace a library of the host's
 *   imports.c          gives it single symbols
 *   globals.c          remembers what it has opened with RTLD_GLOBAL
 *   hooks.c            takes over dlopen and its kin within it
 *   mirrors.c          shows its libraries to the host's unwinder
 *   destructors.c      runs their destructors after the program's
 *   link_maps.c        reaches the linker's records of them
 *   generated.c        writes the ELF files for all this, in memory */
#pragma once

#include "discovery/candidates.h"

/* Bracket the opening of a list of drivers. `share` is CLSHIM_ISOLATE_SHARE, or NULL. Without them,
 * each driver is judged as if it were the only one. */
void isolation_begin(const struct candidates *list, const char *share);
void isolation_end(void);

/* Opens a driver's library, apart if that is wanted or needed. NULL, with the reason reported, if
 * it does not load. If it is apart, `*reason` gets why, for the caller to free; and otherwise NULL.
 * The same file always gives the same library. For the starting thread only. */
struct os_library *isolation_open(const struct candidate *candidate, char **reason);

/* Whether this process could isolate a driver, as far as can be told without trying. */
bool isolation_is_possible(void);
