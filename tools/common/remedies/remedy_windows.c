/* Commands for the user to paste into cmd. */
#include "remedy.h"

#include "common/binaries/own_files.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "os_path.h"
#include "text.h"
#include "windows/wide.h"

/* Quotes do not stop cmd from expanding %NAME%, so each % steps outside them and is escaped. */
const char *remedy_quote(const char *word)
{
    struct strings parts = strings_split(word, "%");
    char *quoted = format("\"%s\"", strings_join(&parts, "\"^%\"", SIZE_MAX));

    for (char *at = quoted + 1; at[1]; at++)
        *at = (char)(*at == '/' ? '\\' : *at);
    return strpbrk(word, " &|<>^()%!,;=/'") || !*word ? quoted : word;
}

const char *remedy_move(const char *from, const char *to)
{
    return format("move %s %s", remedy_quote(from), remedy_quote(to));
}

const char *remedy_allow_reading(const char *path)
{
    HANDLE file =
        CreateFileW(must(wide_path(path)), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);

    if (file != INVALID_HANDLE_VALUE) {
        CloseHandle(file);
        return NULL;
    }
    return GetLastError() == ERROR_ACCESS_DENIED
               ? format("icacls %s /grant *S-1-5-32-545:R", remedy_quote(path))
               : NULL;
}

const char *remedy_register(const char *folder, const char *name, const char *library)
{
    (void)folder, (void)name;
    return format(
        "reg add HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors /v %s /t REG_DWORD /d 0 /f /reg:%d",
        remedy_quote(library), (int)sizeof(void *) * 8);
}

bool remedy_needs_root(const char *folder)
{
    (void)folder;
    return true;
}

const char *remedy_rewrite(const char *registration, const char *library)
{
    (void)registration, (void)library;
    return NULL;
}

const char *remedy_set(const char *variable, const char *value)
{
    return format("set %s", remedy_quote(format("%s=%s", variable, value ? value : "")));
}

const char *remedy_install(const char *folder)
{
    return format("%s install%s%s", remedy_quote(system_own_path()), folder ? " --app " : "",
                  folder ? remedy_quote(folder) : "");
}

/* A file gets a copy beside it, which comes before System32. A renamed copy can only be replaced.
 */
const char *remedy_displace(const struct place *loader, const struct binary *user)
{
    if (!(user ? own_loader_for(user) : own_loader()))
        return NULL;
    if (!text_equal_any_case(os_path_name(loader->path), system_loader_name))
        return remedy_install(folder_of(loader->path));
    return remedy_install(user ? folder_of(user->path) : NULL);
}
