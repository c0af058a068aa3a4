/* The steps of an installation, on Windows. A DLL that is in use cannot be replaced or deleted,
 * but it can be renamed. */
#include "disk.h"

#include "child.h"
#include "console.h"
#include "files.h"
#include "os_file.h"
#include "os_path.h"
#include "os_process.h"
#include "pool.h"
#include "system.h"
#include "windows/wide.h"

#define IN_USE "clshim-in-use-"

enum {
    LARGEST_FILE = 256 * 1024 * 1024
};

static const wchar_t *native(const char *path)
{
    return must(wide_path(path));
}

static bool fail(struct cause *cause)
{
    DWORD error = GetLastError();
    struct cause words;

    os_cause(&words, (long)error);
    return cause_set(cause, "%s%s", words.text,
                     error == ERROR_ACCESS_DENIED ? ". Run it as an administrator" : "");
}

/* An existing file keeps the case of its name. */
const char *disk_path(const char *base, const char *relative, bool follows_last)
{
    struct strings parts = strings_split(relative, "/");
    const char *path = format("%s%s%s", base, *os_path_name(base) ? "\\" : "",
                              strings_join(&parts, "\\", SIZE_MAX));
    WIN32_FIND_DATAW found;
    HANDLE search =
        strpbrk(relative, "*?") ? INVALID_HANDLE_VALUE : FindFirstFileW(native(path), &found);

    (void)follows_last;
    if (search == INVALID_HANDLE_VALUE)
        return path;
    FindClose(search);
    return format("%.*s%s", (int)(os_path_name(path) - path), path,
                  (const char *)must(wide_to_utf8(found.cFileName)));
}

struct content disk_read(const char *path)
{
    struct content content = {CONTENT_CODE, NULL, 0};
    struct cause cause;

    if (os_file_kind(path) == OS_FILE_MISSING)
        return (struct content){0};
    content.data = keep(os_file_read(path, LARGEST_FILE, &content.size, &cause));
    if (content.data)
        return content;
    return (struct content){CONTENT_UNREADABLE, format("%s", cause.text), 0};
}

bool disk_may_be_code(const char *path)
{
    return text_matches("*.exe", path) || text_matches("*.dll", path) ||
           text_matches("*.pyd", path);
}

/* An administrator needs these for a file that belongs to TrustedInstaller. */
static void enable_privilege(const wchar_t *name)
{
    TOKEN_PRIVILEGES wanted = {1, {{.Attributes = SE_PRIVILEGE_ENABLED}}};
    HANDLE token;

    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token))
        return;
    if (LookupPrivilegeValueW(NULL, name, &wanted.Privileges[0].Luid))
        AdjustTokenPrivileges(token, FALSE, &wanted, 0, NULL, NULL);
    CloseHandle(token);
}

void disk_begin(const char *folder)
{
    HANDLE mutex = CreateMutexW(NULL, FALSE, L"Global\\clshim-install");

    if (mutex)
        WaitForSingleObject(mutex, INFINITE);
    enable_privilege(L"SeBackupPrivilege");
    enable_privilege(L"SeRestorePrivilege");

    struct strings names = names_in(folder);
    for (size_t i = 0; i < names.count; i++) {
        if (text_matches(IN_USE "*.old", names.items[i]))
            DeleteFileW(native(disk_path(folder, names.items[i], false)));
    }
}

/* The file takes its permissions from the folder, so that every user can load it. */
bool disk_write(const char *path, struct content content, struct cause *cause)
{
    HANDLE file = CreateFileW(native(path), GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    DWORD written;

    if (file == INVALID_HANDLE_VALUE)
        return fail(cause);

    bool is_done = (WriteFile(file, content.data, (DWORD)content.size, &written, NULL) &&
                    written == content.size && FlushFileBuffers(file)) ||
                   fail(cause);
    CloseHandle(file);
    return is_done;
}

/* A second name keeps the owner and permissions, and the link into the component store. */
bool disk_duplicate(const char *from, const char *path, struct cause *cause)
{
    return CreateHardLinkW(native(path), native(from), NULL) ||
           CopyFileW(native(from), native(path), TRUE) || fail(cause);
}

static bool move(const char *from, const char *to)
{
    return MoveFileExW(native(from), native(to),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

static bool may_be_in_use(void)
{
    return GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
}

static const char *aside_name(const char *path)
{
    for (unsigned number = 1;; number++) {
        const char *aside = format("%s\\" IN_USE "%u.old", folder_of(path), number);

        if (os_file_kind(aside) == OS_FILE_MISSING)
            return aside;
    }
}

static bool dispose_of(const char *aside)
{
    if (!DeleteFileW(native(aside)))
        say("The old file is in use, as %s. %s", aside,
            MoveFileExW(native(aside), NULL, MOVEFILE_DELAY_UNTIL_REBOOT)
                ? "It goes at the next restart."
                : "Running this again removes it, once its programs have ended.");
    return true;
}

int disk_swap(char **args)
{
    if (!args[0] || !args[1] || !args[2])
        return usage_error("swap is for the installer's own use");
    if (!move(args[1], args[2]))
        return (int)GetLastError();
    if (move(args[0], args[1]))
        return 0;

    DWORD error = GetLastError();
    move(args[2], args[1]);
    return (int)error;
}

/* Between its two renames there is no DLL. So they are made by a process of their own, which
 * Ctrl+C, a closed console and the death of this one all leave alone. */
static bool swap_apart(const char *from, const char *to, const char *aside)
{
    const char *argv[] = {system_own_path(), "swap", from, to, aside, NULL};
    struct cause cause;
    struct child *child = child_try(argv, &(struct child_options){.is_detached = true}, &cause);
    DWORD status = ERROR_PROCESS_ABORTED;

    if (child)
        status = (DWORD)child_wait(child, CHILD_FOREVER).status;
    SetLastError(status);
    return status == 0;
}

bool disk_replace(const char *from, const char *to, struct cause *cause)
{
    const char *aside = aside_name(to);

    if (move(from, to))
        return true;
    if (may_be_in_use() && swap_apart(from, to, aside))
        return dispose_of(aside);
    return fail(cause);
}

bool disk_remove(const char *path, struct cause *cause)
{
    const char *aside = aside_name(path);

    if (os_file_kind(path) == OS_FILE_MISSING || DeleteFileW(native(path)))
        return true;
    if (may_be_in_use() && move(path, aside))
        return dispose_of(aside);
    return fail(cause);
}

bool disk_make_folder(const char *path, struct cause *cause)
{
    return CreateDirectoryW(native(path), NULL) || GetLastError() == ERROR_ALREADY_EXISTS ||
           fail(cause);
}

bool disk_remove_folder(const char *path)
{
    return RemoveDirectoryW(native(path));
}
