/* Reads a command's arguments: --name, --name=value, --name value, and -- to end the options. */
#pragma once

#include <stdbool.h>

enum option_kind {
    OPTION_FLAG,
    OPTION_MAY_HAVE_VALUE, /* only after an equals sign */
    OPTION_NEEDS_VALUE,
};

struct option_spec {
    const char *name; /* NULL ends a list */
    enum option_kind kind;
    int id; /* the caller's own */
};

/* Set the first two, and zero the rest. */
struct options {
    const struct option_spec *specs;
    char **rest; /* what has not been read, up to a NULL */
    bool are_over;

    /* What was read last. */
    char **word;
    const struct option_spec *spec; /* NULL for an operand or an unknown option */
    bool is_operand;
    const char *value; /* an option's; NULL if none was given, even where one is needed */
};

/* False at the end. */
bool options_next(struct options *options);

/* Complains of what was read last, and returns EXIT_USAGE. */
int options_refuse(const struct options *options);
