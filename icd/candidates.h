/* The libraries that someone has registered as drivers or layers, before any is opened. */
#pragma once

#include "platform.h"

struct candidate {
    char *library;
    char *source; /* the file, variable or registry key that names it */
    char *name;   /* the stem of that file, or else of the library */
    size_t rank;  /* scratch space for ordering */
    bool placed;  /* the user gave its position */
};

/* A zeroed list is empty. */
struct candidates {
    struct candidate *items;
    size_t count;
};

/* Whatever these leave out, they report. `extension` is ".icd" or ".lay". */
void candidates_add_library(struct candidates *list, const char *library, const char *source);
void candidates_add_file(struct candidates *list, const char *path);
void candidates_add_folder(struct candidates *list, const char *path, const char *extension);

/* Leaves out one entry, and keeps the order of the rest. */
void candidates_remove(struct candidates *list, size_t index);
void candidates_free(struct candidates *list);

/* Opens the library, or reports why it cannot. */
struct platform_library *candidate_open(const struct candidate *candidate);
