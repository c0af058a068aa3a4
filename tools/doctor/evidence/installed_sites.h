/* What has become of each installation that clshim install made for the whole system. */
#pragma once

#include <stddef.h>

struct site_fault {
    const char *lost;        /* a file that it put there; or NULL, and then */
    const char *overridden;  /* why programs do not get it */
    const char *other_maker; /* of the file that has replaced the lost one, or NULL */
};

struct site_faults {
    struct site_fault *items;
    size_t count;
};

struct site_faults installed_sites_check(void);
