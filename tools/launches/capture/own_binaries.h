/* Remembers what the binaries that the program fetches were built from, so that a program made from
 * one can be captured as its source. These take the lock of known.h themselves. */
#pragma once

#include "builds.h"

/* After the driver has filled in a program's binaries. */
void own_binaries_note(cl_program program, const struct build *builds,
                       unsigned char *const *binaries, size_t count);

/* The builds behind the arguments of clCreateProgramWithBinary, or NULL unless all are known. */
struct build *own_binaries_find(cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                const unsigned char **binaries);
