/* The device nodes through which drivers reach a GPU. */
#pragma once

#include <stdbool.h>

struct node_access {
    bool is_barred;
    const char *group, *user; /* if joining a group would let this user in; else NULL */
};

struct node_access nodes_access(const char *path);

/* Whether this system has such nodes at all. */
extern const bool nodes_are_used;
