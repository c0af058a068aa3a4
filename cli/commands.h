/* The subcommands. Each takes the arguments after its name, and returns the exit status. */
#pragma once

#include "util.h"

int command_doctor(char **args);
int command_list(char **args);
int command_run(char **args);
int command_disable(char **args);
int command_enable(char **args);

/* The doctor's child process; see examine.h. */
int command_examine(char **args);

int usage_error(const char *message);

/* A comma list with `name` added or taken out. */
const char *edit_list(const char *list, const char *name, bool is_wanted);
