/* The system's own folders. */
#pragma once

const char *folders_windows(void);

/* The folder that a program of this size sees as System32, by the name that this one must use. */
const char *folders_system(unsigned bits);
