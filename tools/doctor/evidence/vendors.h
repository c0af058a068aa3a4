/* What is known of vendors' drivers, of the words that they fail with, and of sandboxes. Lists are
 * comma lists of globs, and any string may be NULL. */
#pragma once

#include "machine.h"

struct vendor {
    const char *maker; /* of the GPUs that it serves, if it serves one maker's */
    unsigned pci;      /* that maker's id */
    bool serves_any_gpu;
    bool matches_module;        /* its file's name ends in the version that the module must have */
    const char *icd;            /* the stem of its usual registration */
    const char *libraries;      /* the names of its file */
    const char *places;         /* where that is installed: paths, or names that the system finds */
    const char *modules;        /* the kernel's drivers, one of which must have the GPU */
    const char *nodes;          /* it needs one for each pattern */
    const char *variables;      /* those that can hide its devices or break it */
    const char *switches[2][2]; /* names and values, without which it passes some devices over */
    const char *packages[DISTRIBUTION_OTHER];

    /* Advice, each a sentence without its full stop. */
    const char *for_nodes, *for_container, *for_wsl, *for_unserved;
};

/* The table ends with a row that has no `icd`. */
extern const struct vendor knowledge_vendors[];

/* NULL if there is no row. */
const struct vendor *knowledge_of_library(const char *library);
const struct vendor *knowledge_of_gpu(const struct gpu *gpu);

/* The remedy for what a driver or the dynamic linker has said, or NULL. */
const char *knowledge_of_symptom(const char *words);

/* A sandbox's name for JSON and in a sentence, and how to get a GPU into it. */
struct sandbox_facts {
    const char *code, *name, *advice;
};

extern const struct sandbox_facts knowledge_sandboxes[];
