/* Rewrites a module's import table, so that the product needs no test switches. */
#pragma once

#include <stdbool.h>

typedef void (*any_fn)(void);

/* `module` is NULL for the program. Returns the earlier function, or NULL if it is not imported. */
any_fn imports_replace(const char *module, const char *name, any_fn function);
