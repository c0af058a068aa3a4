/* clshim list: the platforms and devices, as the settings name them. */
#pragma once

/* A command takes the arguments after its name, and returns the exit status. */
int command_list(char **args);
