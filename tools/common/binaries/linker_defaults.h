/* What this system's glibc adds to a search, which depends on its version, its build and the
 * processor. The dynamic linker itself is asked, once. */
#pragma once

#include "common/string_list.h"

struct linker_habits {
    struct strings subfolders;  /* tried within each folder, in order; the last is "" */
    struct strings defaults;    /* the last folders to be tried, with their subfolders */
    const char *lib, *platform; /* what $LIB and $PLATFORM stand for */
};

const struct linker_habits *habits_of_linker(void);
