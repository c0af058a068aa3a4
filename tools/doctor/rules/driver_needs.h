/* The drivers that a file would get, and whether they could load beside its own libraries. Nothing
 * is run. */
#pragma once

#include "common/binaries/places.h"
#include "doctor/report/facts.h"

/* The file, and then each library that it loads, with the name that it is asked for by. */
struct own_files {
    const struct chain *const *files;
    const char *const *names;
    size_t count;
};

void driver_needs_check(const struct own_files *own, const struct binary *loader,
                        const struct place *place, struct fact *file);
