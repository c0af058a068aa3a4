/* A link namespace that holds one driver, its private libraries, and stand-ins for the rest. */
#pragma once

#include "sharing.h"

/* False, with the cause, if this process can have no further one. Whatever else may go wrong shows
 * only in trying. */
bool space_is_possible(struct cause *cause);

/* Takes over what the rules point to. NULL, with the cause, if the driver does not load. None of
 * its code has then run, the rules are still the caller's, and only shared libraries are left
 * loaded. For the starting thread only. */
struct os_library *space_load_driver(const char *path, const struct sharing_rules *rules,
                                     struct cause *cause);
