/* Reads the version that a platform reports. */
#pragma once

/* "OpenCL 1.2 anything" gives 120. NULL, or text without a version, gives 0. */
int version_parse(const char *text);
