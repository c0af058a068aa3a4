/* Stands in for space.c where there is no glibc, or no entry for the hooks. */
#include "space.h"

bool space_is_possible(struct cause *cause)
{
    return cause_set(cause, "that takes glibc on x86-64 or aarch64");
}

struct os_library *space_load_driver(const char *path, const struct sharing_rules *rules,
                                     struct cause *cause)
{
    (void)path;
    (void)rules;
    space_is_possible(cause);
    return NULL;
}
