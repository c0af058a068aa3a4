/* Tries each driver alone, and looks closer at one that fails. */
#pragma once

#include "variable_trials.h"

struct tried_driver {
    const struct candidate *candidate;
    const struct vendor *vendor; /* NULL if it is unknown */
    const char *file;            /* that its registration comes to */
    struct trial trial;          /* with its misses, if it failed */
    struct cure cure;
};

/* A registration that comes to the same file as an earlier one, and is not tried. */
struct repeated_driver {
    const struct candidate *candidate, *first;
};

struct tried_drivers {
    struct tried_driver *items;
    struct repeated_driver *repeated;
    size_t count, repeated_count;
};

struct tried_drivers tried_drivers_gather(const struct candidates *drivers);

/* The file that a registration's library comes to, through the system's search and any links. */
const char *tried_drivers_file_of(const char *library);

/* What the driver misses when it runs alone. Watching is slow, so this is a run of its own. */
struct misses tried_drivers_watch(const struct candidate *driver);

size_t tried_drivers_working_devices(const struct tried_drivers *drivers);

/* The one with this name, or with this library; or NULL. */
const struct tried_driver *tried_drivers_find(const struct tried_drivers *drivers,
                                              const char *name);
