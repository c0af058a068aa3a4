/* The program that the scenarios run. Its arguments are commands, each with its own arguments; it
 * carries them out in order and prints what it saw, mostly as key=value lines. */
#pragma once

#include "api.h"

#include <stdio.h>

struct command {
    const char *name;
    int arg_count;
    void (*run)(char **args);
    struct command *next;
};

void client_register(struct command *command);

#define COMMAND(name, arg_count)                                                                   \
    static void run_##name(char **args);                                                           \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct command command = {#name, arg_count, run_##name, NULL};                      \
        client_register(&command);                                                                 \
    }                                                                                              \
    static void run_##name(__attribute__((unused)) char **args)

_Noreturn void client_fail(const char *message);
long client_number(const char *text);

/* These end the program if they fail. */
cl_platform_id client_platform(const char *name);
cl_device_id client_device(cl_platform_id platform);
cl_context client_context(cl_platform_id platform);

/* The result lasts until the next call. */
const char *client_platform_name(cl_platform_id platform);
