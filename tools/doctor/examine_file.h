/* clshim doctor FILE: which loader and drivers a file would get, without running anything. */
#pragma once

/* Returns NULL, or why the file cannot be examined. */
const char *examine_file(const char *path);
