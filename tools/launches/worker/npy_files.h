/* Saves two results of an argument as NumPy files that know their type, for a reproducer. */
#pragma once

#include "launches/verdict/comparison.h"
#include "types.h"

/* A file is FOLDER/ARGUMENT-NAME.SIDE.npy. The folder exists. */
struct npy_files {
    const char *folder;
    const char *captured_side, *replayed_side;
};

/* A file that cannot be written is told as NOTE_UNSAVED, and the work goes on. */
void npy_files_save(const struct npy_files *files, const struct kernel_run *run, cl_uint index,
                    const struct type *type, const struct comparison *comparison);
