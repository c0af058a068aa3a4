/* Commands for the user to paste into a shell, or on Windows into cmd. Each is quoted for it, and
 * starts with sudo where the user would need that. The results are in the pool. */
#pragma once

#include "common/binaries/places.h"

/* A word as it must be typed into the shell. */
const char *remedy_quote(const char *word);

/* This command, as the user would type it; and a program with its arguments, up to a NULL. */
const char *remedy_own_command(void);
const char *remedy_command_line(char *const *argv);

const char *remedy_move(const char *from, const char *to);
const char *remedy_register(const char *folder, const char *name, const char *library);

/* Switches a driver off for every loader. `source` is the file, variable or registry key that names
 * it. NULL where no command does that. */
const char *remedy_unregister(const char *source, const char *library);

/* Switches it off for clshim alone. */
const char *remedy_disable(const char *driver);

/* Makes a registration name another library; NULL where no command does that. */
const char *remedy_rewrite(const char *registration, const char *library);

/* NULL unsets it. */
const char *remedy_set(const char *variable, const char *value);

/* For a variable that holds a list of paths: adds one at its end; and puts `replacement` in the
 * place of one, or with NULL takes that out. */
const char *remedy_add_to_list(const char *variable, const char *item);
const char *remedy_replace_in_list(const char *variable, const char *item, const char *replacement);
extern const char remedy_list_separator[];

/* Whether changing what the folder holds takes root or an administrator. */
bool remedy_needs_root(const char *folder);

/* NULL unless permissions are what keeps the file from being read. */
const char *remedy_allow_reading(const char *path);

/* For a program's folder or, with NULL, the whole system. */
const char *remedy_install(const char *folder);

/* Makes programs, or the file `user` if it is given, stop getting this loader. NULL if no command
 * does that. */
const char *remedy_displace(const struct place *loader, const struct binary *user);
