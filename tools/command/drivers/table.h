/* Prints rows of three texts, each column as wide as its longest text is on a terminal. */
#pragma once

#include "common/string_list.h"

struct table {
    size_t widths[2]; /* set these to the least that the first two columns take */
    struct strings cells;
};

/* The texts are not copied. */
void table_add(struct table *table, const char *first, const char *second, const char *third);
void table_print(const struct table *table);
