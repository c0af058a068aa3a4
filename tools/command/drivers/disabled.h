/* The stored list of disabled drivers. */
#pragma once

#include "os_user_files.h"

/* Rewrites it with `name` in it or out of it. Returns where it is stored, or NULL with the cause.
 */
const char *disabled_store(enum os_scope scope, const char *name, bool is_disabled,
                           struct cause *cause);
