#include "profiled_run.h"

#include "profile_folder.h"

#include <stdlib.h>

static const char *folder;

static void print(void)
{
    profile_folder_print(folder);
}

void profiled_run_begin(char **args)
{
    (void)args;
    if (!profile_folder_is_needed())
        return;
    folder = profile_folder_make();
    (void)atexit(print);
}
