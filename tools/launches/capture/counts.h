/* Counts launches in a file that all the program's processes have mapped, so that the numbers are
 * right however one ends. Any thread may count. */
#pragma once

#include "launches/format/store.h"

/* If it fails, nothing is counted. */
bool counts_open(const char *folder, struct cause *cause);

void counts_add(enum store_count kind, uint64_t count);
