/* Judges what a program or library needs: its libraries, its loader, and the drivers beside them.
 */
#pragma once

#include "doctor/evidence/dependencies.h"

void file_needs_check_libraries(const struct dependencies *found);
void file_needs_check_linked(const struct dependencies *found);

/* Returns the imports that its loaders lack. */
struct strings file_needs_check_imports(const struct dependencies *found);

void file_needs_check_driver(const struct dependencies *found, const struct candidate *driver,
                             const struct driver_outlook *outlook);
