/* clshim doctor FILE: follows a file's dependencies as the system would, without running anything.
 */
#pragma once

/* Returns NULL, or why the file cannot be examined. */
const char *doctor_file(const char *path);
