/* Linked with the command's own objects, this kills it just before its Nth change to the disk, or
 * its Nth wait for a child, where N is in DIE_AT. Its children are spared. */
#include "imports_windows.h"

#include <stdlib.h>
#include <windows.h>

static long steps_left;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MORTAL(name, params, args)                                                                 \
    static BOOL(WINAPI *real_##name) params;                                                       \
    static BOOL WINAPI mortal_##name params                                                        \
    {                                                                                              \
        if (--steps_left == 0)                                                                     \
            TerminateProcess(GetCurrentProcess(), 9);                                              \
        return real_##name args;                                                                   \
    }                                                                                              \
    __attribute__((constructor)) static void replace_##name(void)                                  \
    {                                                                                              \
        any_fn real = imports_replace(NULL, #name, (any_fn)mortal_##name);                         \
                                                                                                   \
        if (!real)                                                                                 \
            abort();                                                                               \
        memcpy(&real_##name, &real, sizeof real);                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

MORTAL(MoveFileExW, (void *from, void *to, DWORD flags), (from, to, flags))
MORTAL(CreateHardLinkW, (void *path, void *from, void *security), (path, from, security))
MORTAL(DeleteFileW, (void *path), (path))
MORTAL(WriteFile, (void *file, void *data, DWORD size, void *done, void *at),
       (file, data, size, done, at))
MORTAL(WaitForSingleObject, (void *object, DWORD time), (object, time))

__attribute__((constructor)) static void start(void)
{
    const char *step = getenv("DIE_AT");

    steps_left = step ? strtol(step, NULL, 10) : 0;
    SetEnvironmentVariableA("DIE_AT", NULL);
}
