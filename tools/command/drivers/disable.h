/* clshim disable and clshim enable: switch a driver off or on in the stored settings. */
#pragma once

/* A command takes the arguments after its name, and returns the exit status. */
int command_disable(char **args);
int command_enable(char **args);
