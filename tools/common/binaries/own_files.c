#include "own_files.h"

#include "common/files.h"
#include "common/system.h"
#include "os_file.h"
#include "os_path.h"
#include "reader.h"

const char *own_file(const char *const *relative, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *path = format("%s/%s", folder_of(system_own_path()), relative[i]);

        if (os_file_kind(path) == OS_FILE_REGULAR)
            return format("%s%c%s", real_path(folder_of(path)), OS_FOLDER_SEPARATORS[0],
                          os_path_name(path));
    }
    return NULL;
}

const struct binary *own_binary(void)
{
    static struct binary self;

    if (!self.path)
        binary_open(&self, system_own_path());
    return &self;
}

const char *own_loader(void)
{
    return own_file(system_loader_places, COUNT_OF(system_loader_places));
}

static bool fits(const char *path, const struct binary *user)
{
    struct binary loader;

    return path && !binary_open(&loader, path) && loader.is_clshim && binary_fits(&loader, user);
}

const char *own_loader_for(const struct binary *user)
{
    const char *path = own_loader();

    if (fits(path, user))
        return path;
    if (!system_uses_pe)
        return NULL;

    /* The zip has a folder for each architecture. */
    const char *other = "../x64/OpenCL.dll";
    if (user->bits == 32)
        other = "../x86/OpenCL.dll";
    path = own_file(&other, 1);
    if (!fits(path, user))
        return NULL;
    return path;
}
