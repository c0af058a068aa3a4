/* Finds drivers on the disk, whether or not anything registers them. */
#pragma once

#include "registration_files.h"
#include "tried_drivers.h"

/* The vendor's driver in one of its usual places, or NULL. */
const char *installed_drivers_of_vendor(const struct vendor *vendor);

/* A copy of a driver whose registration names a file that is not there, or NULL. */
const char *installed_drivers_copy_of(const struct tried_driver *driver);

struct found_driver {
    const char *path;
    const struct vendor *vendor; /* NULL if it is unknown */
    bool is_icd;                 /* as far as its exports tell */
    struct trial trial;
};

struct found_drivers {
    struct found_driver *items;
    size_t count;
};

/* These look for libraries with a driver's exports that nothing registers, and try each: in a
 * Python environment; and in the folders where libraries are usually kept, which takes longer. */
struct found_drivers installed_drivers_in_environment(const char *path,
                                                      const struct registered *known);
struct found_drivers installed_drivers_in_system(const struct registered *known);
