/* Prints the profiles that processes have left in a CLSHIM_PROFILE_FOLDER without printing them. */
#pragma once

#include <stdbool.h>

/* Whether the environment asks for a profile, and names no such folder yet. */
bool profile_folder_is_needed(void);

/* Makes one that goes when the command ends, and names it in the environment. */
const char *profile_folder_make(void);

/* To stderr, in the order in which the processes began their work. */
void profile_folder_print(const char *folder);
