/* The record of a driver's library. It never moves, and is never freed. */
#pragma once

#include "discovery/candidates.h"
#include "origin.h"

struct driver {
    size_t index;          /* counts the drivers that were opened, from 0 */
    char *name;            /* its registration's */
    char *tag;             /* the same, as the trace shows it */
    char *library;         /* as it was registered */
    char *path;            /* as it was found */
    char *source;          /* the file, variable or registry key that names it */
    char *isolation;       /* why it is isolated, or NULL */
    bool placed, is_extra; /* as its candidate's */
    struct origin origin;
    api_clGetExtensionFunctionAddress address_of;       /* may be NULL */
    _Atomic uint32_t scanning_process, scanning_thread; /* in its first query for devices, or 0 */
};

/* Opens the candidate's library. NULL, with the reason reported, if it does not load or has been
 * opened before. For the starting thread only. */
struct driver *driver_open(const struct candidate *candidate);

/* A handshake function, by extension query and then by export; NULL if there is none. */
api_fn driver_find(struct driver *driver, const char *name);
