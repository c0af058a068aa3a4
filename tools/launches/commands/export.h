/* Writes one launch as a C program that needs nothing of clshim. */
#pragma once

#include "launches/format/archive.h"

/* Makes the folder, with main.c, the program's sources and the memory before and after. Returns
 * NULL, or what went wrong. */
const char *export_launch(const struct archive *archive, const struct launch *launch,
                          const char *folder);
