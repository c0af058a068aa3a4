/* How a command and its worker pass each other a structure of plain numbers: as its bytes in
 * hexadecimal. Both are the same program, and so agree on its layout. */
#pragma once

#include "text.h"

/* The scratch file with the numbers of the launches' files, by place. */
#define PACKING_LAUNCH_LIST "launch-list"

/* The number of a PROBE_VERDICT after which nothing more can be run. */
#define PACKING_FATAL 9999UL

void packing_add(struct text *text, const void *structure, size_t size);

/* False unless the digits are those of that many bytes. */
bool packing_read(const char *digits, void *structure, size_t size);
