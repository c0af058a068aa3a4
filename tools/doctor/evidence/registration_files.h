/* What the settings choose, and how drivers are registered. */
#pragma once

#include "discovery/candidates.h"
#include "report.h"
#include "settings.h"

struct registered {
    struct settings settings;
    struct candidates all, drivers, layers; /* the last two as the settings choose them */
    struct candidates by_default;           /* the drivers that there are without any setting */
    struct report *reports;                 /* what the library said meanwhile */
    size_t report_count;
};

/* Reads them with the library's own code, and sets the time limit of trials. */
const struct registered *registration_files_read(void);

/* Whether a file holds the name of one library, and nothing else. */
bool registration_files_name_a_library(const char *path);

bool registration_files_exist(const char *path);
bool registration_files_is_folder(const char *path);
