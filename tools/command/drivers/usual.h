/* Makes the command see the drivers that the user's programs do. */
#pragma once

/* A virtual or conda environment of Python's. */
struct environment {
    const char *kind; /* "virtual" or "conda"; NULL if none is active */
    const char *path;
    const char *loader; /* that its programs get in place of the system's, or NULL */
};

const struct environment *usual_environment(void);

/* From now on, the drivers that are found include those of the active environment's loader; or the
 * OpenCL library that programs get, if that is itself a driver. */
void usual_include_library(void);

/* The same for a loader that one file gets. */
void usual_include_private(const char *loader);
