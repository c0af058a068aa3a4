/* Watches which functions of extensions the program fetches, and counts the launches that run
 * inside command buffers. */
#pragma once

#include <stdbool.h>

void extensions_add_hooks(void);

/* Whether the program has fetched a function that sets arguments unseen. */
bool extensions_may_set_arguments(void);
