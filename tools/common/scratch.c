#include "scratch.h"

#include "files.h"
#include "scratch_guard.h"
#include "system.h"

#include <stdlib.h>

static const char *folder;

void scratch_remove(const char *path) /* NOLINT(misc-no-recursion) */
{
    if (system_remove(path))
        return;

    struct strings names = names_in(path);
    for (size_t i = 0; i < names.count; i++)
        scratch_remove(format("%s/%s", path, names.items[i]));
    system_remove(path);
}

static void clear_away(void)
{
    scratch_remove(folder);
}

const char *scratch_folder(void)
{
    if (!folder) {
        folder = system_temporary_folder();
        (void)atexit(clear_away);
        scratch_guard(folder);
    }
    return folder;
}
