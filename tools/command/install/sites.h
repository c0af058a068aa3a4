/* The places from which the whole system takes its loader. */
#pragma once

#include "site.h"

#include <stddef.h>

enum {
    SITES_MOST = 2
};

/* `root` is NULL for the running one. */
size_t sites_of_system(const char *root, struct site sites[SITES_MOST]);

/* NULL if programs get the loader that is installed there, and otherwise why they do not. */
const char *sites_check(const struct site *site);

/* Says what would still come before the system's loader. */
void sites_tell_overrides(const char *root);
