/* Compares two results of a launch, argument by argument and each by its type. */
#pragma once

#include "kernel_run.h"
#include "launches/verdict/comparison.h"
#include "npy_files.h"

struct outputs {
    const struct kernel_run *run; /* without a kernel, all types are unknown */
    struct tolerance tolerance;
    bool is_silent;                /* otherwise each difference is told, as notes.h says */
    const struct npy_files *files; /* where both results are to be saved, or NULL */
};

/* For one whole piece of the launch's memory. Returns the worst grade among its arguments. */
enum grade outputs_compare(const struct outputs *outputs, size_t memory, struct result captured,
                           struct result replayed);
