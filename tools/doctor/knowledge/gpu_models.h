/* Which generations of GPU a vendor's driver is too old or too new for. */
#pragma once

#include <stdbool.h>

struct model_misfit {
    const char *cause, *advice; /* NULL if none is known */
    bool is_certain;            /* or else it depends on a release that cannot be seen */
};

/* For a GPU's PCI ids, and the file name of its vendor's driver, which may end in a version. */
struct model_misfit gpu_models_misfit(unsigned maker, unsigned model, const char *library);
