/* Commands for the user to paste into cmd. */
#include "remedy.h"

#include "common/binaries/own_files.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "os_path.h"
#include "os_process.h"
#include "text.h"
#include "windows/wide.h"

const char remedy_list_separator[] = ";";

/* Quotes do not stop cmd from expanding %NAME%, so each % steps outside them and is escaped. */
const char *remedy_quote(const char *word)
{
    if (*word && !strpbrk(word, " &|<>^()%!,;=/'"))
        return word;

    struct strings parts = strings_split(word, "%");
    char *quoted = format("\"%s\"", strings_join(&parts, "\"^%\"", SIZE_MAX));
    for (char *slash = quoted; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return quoted;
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
    if (GetLastError() != ERROR_ACCESS_DENIED)
        return NULL;
    return format("icacls %s /grant *S-1-5-32-545:R", remedy_quote(path));
}

/* Loaders pass over a value that is not 0. */
static const char *set_in_register(const char *key, const char *library, int value)
{
    return format("reg add %s /v %s /t REG_DWORD /d %d /f /reg:%d", remedy_quote(key),
                  remedy_quote(library), value, (int)sizeof(void *) * 8);
}

const char *remedy_register(const char *folder, const char *name, const char *library)
{
    (void)folder, (void)name;
    return set_in_register("HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors", library, 0);
}

/* A driver that an adapter or a package registers goes only with that. */
const char *remedy_unregister(const char *source, const char *library)
{
    if (text_ends_with(source, ".icd"))
        return remedy_move(source, format("%s.off", source));
    if (text_matches("HK*\\OpenCL\\Vendors", source))
        return set_in_register(source, library, 1);
    if (keep(os_variable(source)))
        return remedy_replace_in_list(source, library, NULL);
    return NULL;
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
    if (!value)
        value = "";
    return format("set %s", remedy_quote(format("%s=%s", variable, value)));
}

const char *remedy_install(const char *folder)
{
    const char *self = remedy_quote(system_own_path());

    if (folder)
        return format("%s install --app %s", self, remedy_quote(folder));
    return format("%s install", self);
}

/* A file gets a copy beside it, which comes before System32. A renamed copy must be replaced. */
const char *remedy_displace(const struct place *loader, const struct binary *user)
{
    const char *ours = own_loader();

    if (user)
        ours = own_loader_for(user);
    if (!ours)
        return NULL;
    if (!text_equal_any_case(os_path_name(loader->path), system_loader_name))
        return remedy_install(folder_of(loader->path));
    if (user)
        return remedy_install(folder_of(user->path));
    return remedy_install(NULL);
}
