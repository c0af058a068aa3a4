/* Makes a stand-in for one of the host's libraries: a file with the same symbols and versions, in
 * which each symbol is absolute and has the address that it has in the host. Loaded into another
 * namespace, it lets that use the host's library, where the linker would otherwise load a second
 * copy. Once it is loaded, link_maps_share_thread_data must be called for it. */
#pragma once

#include "generated.h"

/* Gives the address for a function of the C library that talks to the linker. */
typedef void *stand_in_hook(const char *name, void *real, size_t space);

struct stand_in {
    void *library;       /* the host's handle */
    const char *soname;  /* NULL for one that only lends its own functions, and replaces no file */
    stand_in_hook *hook; /* for the C library, and otherwise NULL */
    size_t space;
};

/* For the caller to save or load. */
void stand_in_write(const struct stand_in *request, struct generated *object);

/* What a library that was loaded the plain way would get for a symbol of `library`. The host's own
 * malloc, a preloaded hook and the program's copy of `environ` all come before the library's. */
void *stand_in_address(void *library, const char *name, const char *version);
