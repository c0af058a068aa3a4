/* A driver that the doctor has tried alone. */
#pragma once

#include "trial.h"
#include "vendors.h"

struct tried_driver {
    const struct candidate *candidate;
    const struct vendor *vendor; /* NULL if it is unknown */
    const char *file;            /* that its registration comes to */
    const char *switch_off;      /* the command that disables it and no other */
    struct trial trial;
};

struct tried_drivers {
    struct tried_driver *items;
    size_t count;
};

/* The facts of each of its devices in turn, from NULL to NULL. */
const struct fact *tried_next_device(const struct tried_driver *patient, const struct fact *device);
