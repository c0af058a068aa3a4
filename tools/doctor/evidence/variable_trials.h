/* Finds a change to the variables that makes a driver work, by trying each that might. */
#pragma once

#include "doctor/knowledge/vendors.h"
#include "trial.h"
#include "variables.h"

struct cure {
    struct change change; /* it has no variables if nothing helped */
    bool gives_gpu;
};

/* `file` is the driver's, and `failed` its trial with its misses. `vendor` may be NULL. */
struct cure variable_trials_find(const struct candidate *driver, const char *file,
                                 const struct vendor *vendor, const struct trial *failed);
