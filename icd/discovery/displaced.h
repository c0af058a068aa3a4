/* The loader that a program would have had, where clshim was put in front of it by clshim run, by
 * preloading, from Python or by clshim install --app. Its file is read, never run: what it holds
 * tells where it looks for drivers and how it orders them. */
#pragma once

#include <stdbool.h>

/* The names that clshim install --app leaves beside the library. */
#define DISPLACED_RECORD "clshim-install.txt"
#define DISPLACED_PREFIX "clshim-"
#define DISPLACED_SUFFIX ".backup"

/* Beside the library, as installed for the whole system: names the one that it came before. */
#define DISPLACED_REGISTRATION "clshim-displaced.icd"

/* Beside the library in a wheel, which is only ever put in front. */
#define DISPLACED_MARK "clshim-in-front.txt"

/* The caller frees its strings. */
struct displaced {
    /* If the program's OpenCL library was no loader but a driver: that, or a file that names it. */
    char *driver;

    char *path;   /* NULL if no loader was displaced, and the rest is then zero */
    char *folder; /* of its .icd files */
    bool orders_by_devices;
    bool reads_wheel;  /* it is pyopencl's, which also reads $PYOPENCL_HOME/.libs */
    bool looks_beside; /* its RPATH has it look for a bare name in its own folder first */

    /* The drivers are to come as clshim list numbers them, not in that library's own order. */
    bool is_numbered;
};

/* `named` is the value of CLSHIM_IN_PLACE_OF, which spares the search, or NULL. */
void displaced_find(struct displaced *displaced, const char *named);

/* For the clshim command, which is in front of nothing: names the library that displaced_find is to
 * give. The path is not copied. */
void displaced_assume(const char *library, bool is_numbered);
