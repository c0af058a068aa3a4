#include "scratch_guard.h"

#include "windows/wide.h"

static wchar_t *guarded;

/* The handler has a thread of its own, and so cannot use the command's pool. */
static void remove_tree(const wchar_t *folder) /* NOLINT(misc-no-recursion) */
{
    WIN32_FIND_DATAW entry;
    wchar_t *pattern = wide_join(folder, L"\\", L"*");
    HANDLE search = INVALID_HANDLE_VALUE;

    if (pattern)
        search = FindFirstFileW(pattern, &entry);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        const DWORD kind =
            entry.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);

        if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0)
            continue;

        wchar_t *path = wide_join(folder, L"\\", entry.cFileName);
        if (path && kind == FILE_ATTRIBUTE_DIRECTORY)
            remove_tree(path);
        else if (path && !DeleteFileW(path))
            RemoveDirectoryW(path);
        free(path);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    RemoveDirectoryW(folder);
}

static BOOL WINAPI remove_and_pass_on(DWORD event)
{
    (void)event;
    remove_tree(guarded);
    return FALSE;
}

void scratch_guard(const char *folder)
{
    guarded = wide_path(folder);
    if (guarded)
        SetConsoleCtrlHandler(remove_and_pass_on, TRUE);
}
