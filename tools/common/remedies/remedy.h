/* Commands for the user to paste into a shell. Each starts with sudo where the user would need
 * that.
 */
#pragma once

#include "common/binaries/places.h"

/* A word as it must be typed into the shell. */
const char *remedy_quote(const char *word);

const char *remedy_move(const char *from, const char *to);
const char *remedy_register(const char *folder, const char *name, const char *library);

/* Makes a registration name another library; NULL where no command does that. */
const char *remedy_rewrite(const char *registration, const char *library);

/* NULL unsets it. */
const char *remedy_set(const char *variable, const char *value);
const char *remedy_disable(const char *driver);

/* Whether changing what the folder holds takes root or an administrator. */
bool remedy_needs_root(const char *folder);

/* NULL unless permissions are what keeps the file from being read. */
const char *remedy_allow_reading(const char *path);

/* For a program's folder or, with NULL, the whole system. */
const char *remedy_install(const char *folder);

/* Makes programs, or the file `user` if it is given, stop getting this loader. NULL if no command
 * does that. */
const char *remedy_displace(const struct place *loader, const struct binary *user);
