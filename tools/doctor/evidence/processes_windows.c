#include "processes.h"

#include "common/pool.h"
#include "os_process.h"
#include "windows/wide.h"

#include <tlhelp32.h>

/* Wine's headers lack this. */
#ifndef TH32CS_SNAPMODULE32
#define TH32CS_SNAPMODULE32 0x10
#endif

const char *process_read_files(unsigned long id, struct process_files *files)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE | TH32CS_SNAPMODULE32, id);
    MODULEENTRY32W module = {.dwSize = sizeof module};
    struct cause cause;

    if (snapshot == INVALID_HANDLE_VALUE) {
        if (GetLastError() == ERROR_INVALID_PARAMETER)
            return "there is no such process";
        os_cause(&cause, (long)GetLastError());
        return format("%s", cause.text);
    }
    for (BOOL has_one = Module32FirstW(snapshot, &module); has_one;
         has_one = Module32NextW(snapshot, &module))
        strings_add(&files->mapped, must(wide_to_utf8(module.szExePath)));
    CloseHandle(snapshot);
    return NULL;
}

const char *process_path(unsigned long id, const char *file)
{
    (void)id;
    return file;
}

bool process_descends_from(unsigned long id, unsigned long ancestor)
{
    (void)id, (void)ancestor;
    return true;
}

double process_start_time(unsigned long id)
{
    (void)id;
    return 0;
}

double process_file_time(const char *path)
{
    (void)path;
    return 0;
}

struct differences process_differences(unsigned long id)
{
    (void)id;
    return (struct differences){0};
}
