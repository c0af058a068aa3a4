/* The libraries that someone has registered as drivers or layers, before any is opened. */
#pragma once

#include "os_library.h"
#include "survey.h"

/* Whether a driver is to be isolated. */
enum wish {
    WISH_AUTO,
    WISH_NEVER,
    WISH_ASKED,  /* by the user */
    WISH_PROBED, /* the probe saw it fail otherwise */
};

/* It owns what it points to. */
struct candidate {
    char *library;
    char *source;     /* the file, variable or registry key that names it */
    char *name;       /* the stem of that file, or else of the library */
    char *stem;       /* what the name was before it was made unique, or NULL if it still is */
    char *first_copy; /* the program's own driver with the same soname, or NULL */
    size_t rank;      /* scratch space for ordering */
    struct survey survey;
    enum wish wish;
    bool is_displaced; /* it is the program's own OpenCL library, and may be no ICD */
    bool placed;       /* its position is given, so it is not ordered by its devices */
    bool is_nested;    /* it is registered in a folder within the vendors folder */
    bool is_odd;       /* other loaders cannot use its registration as it is written */

    /* The program would not have had it without clshim, so it comes after the rest. */
    bool is_extra;
    bool is_added; /* it is an extra, and the program had a loader of its own to work with */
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

struct folder_reading {
    const char *extension;
    bool is_sorted; /* by name; other loaders take the order in which the system lists it */
    int depth;      /* how many levels of the folders within it are read too */
};

void candidates_read_folder(struct candidates *list, const char *folder,
                            struct folder_reading reading);

/* Orders the list by `rank`. */
void candidates_sort(struct candidates *list);

/* Leaves out one entry, and keeps the order of the rest. */
void candidates_remove(struct candidates *list, size_t index);
void candidates_free(struct candidates *list);

/* The file that its library comes to, through any links, for the caller to free; or NULL. */
char *candidate_real_file(const struct candidate *candidate);

/* Opens the library, or reports why it cannot. */
struct os_library *candidate_open(const struct candidate *candidate);
void candidate_report_fault(const struct candidate *candidate, enum os_load_fault fault,
                            const struct cause *cause);
