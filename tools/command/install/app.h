/* A program's own folder, as a place to install the loader. */
#pragma once

#include "site.h"

/* Only the base and the record, which is all that uninstalling needs. */
struct site app_site(const char *folder);

/* Adds the loader that the folder's programs need, also in place of each renamed copy there. */
void app_add_loader(struct site *site);

/* Says which of its programs would not get the loader, and returns whether any would. */
bool app_check(const struct site *site);

/* Whether the library that `user` needs by this name is its OpenCL loader: it has a loader's name,
 * or supplies its imports of OpenCL's functions. `library` is that file, or NULL if it is not at
 * hand. */
bool app_is_loader_of(const struct binary *user, const char *name, const struct binary *library);
