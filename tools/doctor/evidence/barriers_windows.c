#include "barriers.h"

const bool barrier_nodes_are_used = false;

struct barrier barrier_find(unsigned long process, const char *path, int error, bool creates)
{
    (void)process, (void)path, (void)error, (void)creates;
    return (struct barrier){0};
}

struct nodes barrier_check_nodes(const char *patterns)
{
    (void)patterns;
    return (struct nodes){0};
}
