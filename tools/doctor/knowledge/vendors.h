/* What is known of each vendor's driver. Lists are comma lists of globs, any string may be NULL,
 * and advice is a sentence without its full stop. */
#pragma once

#include <stdbool.h>

enum distribution {
    DISTRIBUTION_DEBIAN,
    DISTRIBUTION_UBUNTU,
    DISTRIBUTION_FEDORA,
    DISTRIBUTION_ARCH,
    DISTRIBUTION_SUSE,
    DISTRIBUTION_OTHER,
};

struct vendor {
    const char *maker; /* of the GPUs that it serves, if it serves one maker's */
    unsigned pci;      /* that maker's id */
    bool serves_any_gpu;
    bool matches_module;        /* its file's name ends in the version that the module must have */
    const char *title, *page;   /* the driver's name in a sentence, and where its maker offers it */
    const char *icd;            /* the stem of its usual registration */
    const char *libraries;      /* the names of its file */
    const char *places;         /* where that is installed: paths, or names that the system finds */
    const char *modules;        /* the kernel's drivers, one of which must have the GPU */
    const char *other_modules;  /* those that may have the same GPU, and that it cannot use */
    const char *nodes;          /* it needs one for each pattern */
    const char *variables;      /* those that can hide its devices or break it */
    const char *switches[2][2]; /* names and values, without which it passes some devices over */
    const char *cache_off[2];   /* a name and a value that switch its cache of kernels off */

    /* Names to ask the package manager for. A star stands for the loaded module's major version. */
    const char *packages[DISTRIBUTION_OTHER];

    const char *for_nodes, *for_other_module, *for_wsl, *for_unserved;
    const char *for_container_nodes;
    const char *for_container_library; /* if that must be the host's */
};

/* The table ends with a row that has no `icd`. */
extern const struct vendor vendors_known[];

/* The nodes through which any driver reaches a GPU. */
extern const char vendors_gpu_nodes[];

/* NULL if there is no row. `module` may be NULL. */
const struct vendor *vendors_of_library(const char *library);
const struct vendor *vendors_of_gpu(unsigned maker, const char *module);

/* Whether a variable is one that some driver reads. */
bool vendors_read_variable(const char *name);
