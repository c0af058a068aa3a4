/* Finds which OpenCL loaders there are, and which one programs get. */
#pragma once

#include "common/binaries/binary.h"
#include "doctor/report/facts.h"

/* Returns the path of the one that wins, or NULL. */
const char *doctor_loaders(void);

/* Adds the facts of one loader file. `lacks` gets the API versions that it does not wholly have. */
struct fact *doctor_describe_loader(const struct binary *loader, const char *why,
                                    struct strings *lacks);
