/* clshim doctor: gathers the facts, with the library's own discovery code, and prints them. */
#pragma once

/* A command takes the arguments after its name, and returns the exit status. */
int command_doctor(char **args);
