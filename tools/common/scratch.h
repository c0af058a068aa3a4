/* A temporary folder that goes when the command ends, even on a signal. */
#pragma once

const char *scratch_folder(void);

/* Removes a folder with all that it holds, and follows no link. */
void scratch_remove(const char *path);
