/* clshim install and clshim uninstall. */
#pragma once

/* A command takes the arguments after its name, and returns the exit status. */
int command_install(char **args);
int command_uninstall(char **args);
