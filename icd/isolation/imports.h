/* Gives an isolated driver the symbols that reach any other driver without a library's name: those
 * of the program, of preloaded hooks, and of what the driver has opened with RTLD_GLOBAL.
 *
 * They go into the symbol table of the namespace's first object, where the linker looks first. That
 * table starts empty, and gets only what some library imports. Any thread may add to it. */
#pragma once

#include "generated.h"
#include "globals.h"

struct imports {
    void *base; /* the handle of that object */
    char *start;
    struct import_table *table;
};

/* Makes the table the last part of that object, and returns its place there. */
size_t imports_add_table(struct generated *object);

/* Call it once the object is loaded. */
void imports_start(struct imports *imports, void *base, size_t table);

/* Supplies the private members that are about to be loaded. The shared ones must be loaded. */
void imports_supply(const struct imports *imports, const struct closure *closure,
                    const struct globals *globals);

/* Supplies what could not be before, and is still to be bound lazily. */
void imports_supply_late(const struct imports *imports, const struct globals *globals);

/* Whether an address lies in a preloaded library that is no part of the clash. `closure` may be
 * NULL. */
bool imports_is_preloaded_hook(const void *address, const struct closure *closure);
