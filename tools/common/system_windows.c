#include "system.h"

#include "console.h"
#include "folders.h"
#include "os_file.h"
#include "os_private_files.h"
#include "os_process.h"
#include "pool.h"
#include "string_list.h"
#include "windows/wide.h"

#include <fcntl.h>
#include <io.h>

const char system_loader_name[] = "OpenCL.dll";
const char *const system_loader_alias = NULL;
const bool system_uses_pe = true;
const char *const system_loader_places[2] = {"OpenCL.dll", "../loader/OpenCL.dll"};
const char *const system_capture_places[2] = {"clshim-capture.dll",
                                              "launches/capture/clshim-capture.dll"};

const char *system_own_path(void)
{
    return must(wide_to_utf8(must(wide_module_path(NULL))));
}

static UINT earlier_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(earlier_code_page);
}

void system_start(void)
{
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page && atexit(restore_console) == 0)
        SetConsoleOutputCP(CP_UTF8);
}

const char *system_find_program(const char *name)
{
    static wchar_t path[32768];

    const char *folders = keep(os_variable("PATH"));

    return SearchPathW(must(wide_from(format(".;%s", folders ? folders : ""))),
                       must(wide_from(name)), L".exe", COUNT_OF(path), path, NULL)
               ? must(wide_to_utf8(path))
               : NULL;
}

/* The C library's own way would be refused a trace that is being written, and may be renamed. */
FILE *system_open(const char *path, const char *mode)
{
    HANDLE file = INVALID_HANDLE_VALUE;

    if (*mode == 'r')
        file = CreateFileW(must(wide_path(path)), GENERIC_READ,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                           OPEN_EXISTING, 0, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return _fdopen(_open_osfhandle((intptr_t)file, _O_RDONLY), mode);
    return _wfopen(must(wide_path(path)), must(wide_from(mode)));
}

/* Reading gives the same words as the library does for a file that is unfit. */
const char *system_map(const char *path, size_t limit, size_t *size, struct cause *cause)
{
    HANDLE file = CreateFileW(must(wide_path(path)), GENERIC_READ,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    const char *data = NULL;
    LARGE_INTEGER length;

    if (GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &length) &&
        (uint64_t)length.QuadPart <= limit) {
        HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);

        *size = (size_t)length.QuadPart;
        data = *size ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : "";
        if (mapping)
            CloseHandle(mapping);
    }
    os_cause(cause, (long)GetLastError());
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    if (!data)
        free(os_file_read(path, limit, size, cause));
    return data;
}

void system_unmap(const char *data, size_t size)
{
    if (size)
        UnmapViewOfFile(data);
}

const char *system_temporary_folder(void)
{
    static unsigned count;
    wchar_t top[MAX_PATH + 1] = L"";
    struct cause cause;

    GetTempPathW(MAX_PATH, top);

    const char *path = format("%sclshim-%lu-%lu-%u", (const char *)must(wide_to_utf8(top)),
                              GetCurrentProcessId(), GetTickCount(), count++);
    if (os_folder_make_private(path, &cause) != OS_MADE)
        exit(complain(EXIT_PROBLEMS, "cannot make %s: %s", path, cause.text));
    return path;
}

bool system_remove(const char *path)
{
    return DeleteFileW(must(wide_path(path))) || RemoveDirectoryW(must(wide_path(path)));
}

const char *folders_windows(void)
{
    wchar_t folder[MAX_PATH + 1] = L"";

    GetSystemWindowsDirectoryW(folder, MAX_PATH);
    return must(wide_to_utf8(folder));
}

const char *folders_system(unsigned bits)
{
    const char *name = "System32";

    if (bits != 8 * sizeof(void *))
        name = bits == 32 ? "SysWOW64" : "Sysnative";
    return format("%s\\%s", folders_windows(), name);
}
