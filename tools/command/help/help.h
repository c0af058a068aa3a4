/* Prints `--help`, whose pages come from command_table.py. Each returns the exit status. */
#pragma once

/* The commands in a line each, and the settings. */
int help_overview(void);

/* One command's own page, or a complaint that there is no such command. */
int help_for(const char *command);
