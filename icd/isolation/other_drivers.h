/* What the drivers other than the one being opened bring into the process. For the starting thread
 * only. */
#pragma once

#include "closure.h"
#include "discovery/candidates.h"

/* A set of libraries' names. A zeroed one is empty, and the owner frees `hashes`. */
struct library_names {
    uint64_t *hashes;
    size_t count;
};

bool library_names_have(const struct library_names *names, const char *name);

/* Whatever is loaded now is the program's, and whatever is loaded from now on a driver's. `list`
 * is not copied, and NULL ends that. */
void other_drivers_expect(const struct candidates *list);

/* Adds the sonames that earlier drivers have loaded. */
void other_drivers_add_loaded(struct library_names *names);

/* Adds the names that the drivers after `candidate` will load, if they are loaded the plain way. */
void other_drivers_add_coming(struct library_names *names, const struct candidate *candidate);

/* The drivers that come after `candidate`, and their number. */
const struct candidate *other_drivers_after(const struct candidate *candidate, size_t *count);
