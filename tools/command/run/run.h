/* clshim run: runs a program with this loader in front of any other. */
#pragma once

#include "common/options.h"

/* Each stands for the setting that is its id. Without a value it switches that on. */
extern const struct option_spec run_options[];

/* NULL if the value, which may be NULL, is one that the option takes. */
const char *run_complaint(const struct option_spec *option, const char *value);

/* Takes the arguments after the command's name, and returns the exit status. */
int command_run(char **args);
