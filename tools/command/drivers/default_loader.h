/* The default loader is the OpenCL library that the user's programs get without clshim: that of the
 * active Python environment, or else the one that the dynamic linker finds. Every command takes its
 * drivers, with their names and numbers, from here. */
#pragma once

#include <stdbool.h>

/* A virtual or conda environment of Python's. */
struct environment {
    const char *kind; /* "virtual" or "conda"; NULL if none is active */
    const char *path;
    const char *loader; /* that its programs get in place of the system's, or NULL */
};

const struct environment *default_loader_environment(void);

/* The default loader's path, unless it is a build of clshim or there is none. Programs that get it
 * take no notice of clshim's settings. */
const char *default_loader_foreign(void);

/* From now on, plan_find_drivers gives the drivers of clshim list. */
void default_loader_adopt(void);

/* The same, and also for the loader in each child that is started from now on. */
void default_loader_pass_on(void);

/* From now on, plan_find_drivers gives what a program with this loader gets under clshim run. */
void default_loader_adopt_file(const char *loader);
