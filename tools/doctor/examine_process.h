/* clshim doctor --pid: what a running process has mapped. */
#pragma once

/* Returns NULL, or why the process cannot be examined. */
const char *doctor_process(unsigned long id);
