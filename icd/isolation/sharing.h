/* Says which libraries an isolated driver gets copies of.
 *
 * A library stays shared with the host, and the program's choice of it stands, unless it is the
 * clash, depends on it, or lacks what the driver needs. docs/isolation.md says what counts as the
 * clash. */
#pragma once

#include "closure.h"
#include "other_drivers.h"

struct globals;

/* They hold for a driver, and for all that it opens later. */
struct sharing_rules {
    const char *share;     /* CLSHIM_ISOLATE_SHARE, or NULL */
    bool is_clash_unknown; /* the user or the probe asked for isolation */
    struct library_names other_drivers;
};

/* Completes the closure, and marks what is private. `globals` is what the driver has opened with
 * RTLD_GLOBAL. */
void sharing_settle(struct closure *closure, const struct sharing_rules *rules,
                    const struct globals *globals);

/* Whether a private member needs this one by name. */
bool sharing_is_needed_privately(const struct closure *closure, const struct member *member);
