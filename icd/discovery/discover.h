/* Decides where to look for drivers and layers, and in what order. Opens no library. */
#pragma once

#include "candidates.h"

/* Each is NULL when unset. */
struct discover_options {
    const char *filenames;   /* OCL_ICD_FILENAMES */
    const char *vendors;     /* OCL_ICD_VENDORS */
    const char *vendor_path; /* OPENCL_VENDOR_PATH */
    const char *vendor_dirs; /* CLSHIM_VENDOR_DIRS */
    const char *wheel;       /* PYOPENCL_HOME */
    const char *sort;        /* OCL_ICD_PLATFORM_SORT */
    const char *layers;      /* OPENCL_LAYERS */
    const char *layer_path;  /* OPENCL_LAYER_PATH */
    const char *in_place_of; /* CLSHIM_IN_PLACE_OF */

    /* Devices are chosen by their numbers, so the order must be that of clshim list, whichever
     * loader the program had. */
    bool is_numbered;
};

/* Those that the program would have had without clshim come first. Each gets a name of its
 * own. */
void discover_drivers(const struct discover_options *options, struct candidates *list);

/* In the order of loading, so the last is the first to see a call. */
void discover_layers(const struct discover_options *options, struct candidates *list);
