#include "libraries.h"

#include "news.h"
#include "windows/wide.h"

#include <tlhelp32.h>

enum {
    LOOK_EVERY_MS = 200
};

static LPTOP_LEVEL_EXCEPTION_FILTER next_filter;

void libraries_tell(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE, 0);
    MODULEENTRY32W module = {.dwSize = sizeof module};

    if (snapshot == INVALID_HANDLE_VALUE)
        return;
    for (BOOL has = Module32FirstW(snapshot, &module); has;
         has = Module32NextW(snapshot, &module)) {
        char *path = wide_to_utf8(module.szExePath);

        if (path)
            news_tell(PROBE_LIBRARY, path);
        free(path);
    }
    CloseHandle(snapshot);
}

static LONG WINAPI tell_and_die(EXCEPTION_POINTERS *exception)
{
    libraries_tell();
    return next_filter(exception);
}

static DWORD WINAPI keep_telling(void *unused)
{
    (void)unused;
    while (SleepEx(LOOK_EVERY_MS, FALSE) == 0)
        libraries_tell();
    return 0;
}

/* helper_begin has set the filter that ends the process. */
void libraries_watch(void)
{
    HANDLE thread = CreateThread(NULL, 0, keep_telling, NULL, 0, NULL);

    if (thread)
        CloseHandle(thread);
    next_filter = SetUnhandledExceptionFilter(tell_and_die);
}
