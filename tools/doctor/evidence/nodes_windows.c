#include "nodes.h"

const bool nodes_are_used = false;

struct node_access nodes_access(const char *path)
{
    (void)path;
    return (struct node_access){0};
}
