/* clshim doctor --pid: what a running process has loaded, and how the drivers fare as that process.
 */
#pragma once

/* Returns NULL, or why the process cannot be examined. */
const char *examine_process(unsigned long id);
