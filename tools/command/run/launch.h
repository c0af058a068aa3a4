/* Starts a program with this loader in front of any other. */
#pragma once

/* Says so first if the loader cannot win. Returns the program's status, where it returns at all. */
int launch_program(char **argv, const char *loader);
