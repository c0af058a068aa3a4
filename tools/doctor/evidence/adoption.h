/* Makes this command like another process, so that its trials meet what that process does. */
#pragma once

#include "common/string_list.h"

struct adoption {
    bool has_variables;
    bool allows_trials;

    /* What the process has that could not be taken on, such as "groups". */
    struct strings left_out;

    /* Restrictions that it may be under, and that no other process can take on. */
    struct strings policies;
};

/* Takes on its mounts, limits, groups, user and capabilities, in that order, and only then its
 * variables, so that no code of its choosing runs with more rights than it has. There is no way
 * back. It may return in a child, for which the caller then waits and exits. */
struct adoption adoption_take_on(unsigned long id);
