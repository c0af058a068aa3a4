/* An empty library whose soname is libOpenCL.so, and which needs libOpenCL.so.1. Once it is
 * preloaded, a program that opens the shorter name gets it, whatever its RPATH, and finds our
 * functions. */
#include "api.h"

/* Without a use of the loader, the linker would drop the need for it. */
const api_clGetPlatformIDs clshim_alias = clGetPlatformIDs;
