/* Looks for a library as the system would, without loading anything. */
#pragma once

#include "places.h"

#include <stdbool.h>

/* `user` is the file that needs it, or NULL for a program with no search path of its own. */
struct places lookup_library(const char *name, const struct chain *user);

/* Whether the system supplies this dependency without a file that needs examining. */
bool lookup_is_provided(const char *name, const struct binary *user);
