/* Installs for the whole system: in System32 and, for 32-bit programs, SysWOW64. */
#include "sites.h"

#include "common/binaries/reader.h"
#include "common/console.h"
#include "common/folders.h"
#include "common/system.h"
#include "discovery/displaced.h"
#include "os_file.h"

static struct site site_in(const char *folder)
{
    struct site site = {.base = folder, .record = DISPLACED_RECORD};
    struct binary kernel;

    /* That file says what the folder's programs are built for. */
    if (binary_open(&kernel, disk_path(folder, "kernel32.dll", true)))
        site.fault = "it is not a Windows system folder";
    else
        site_add_loader(&site, "", &kernel);
    return site;
}

size_t sites_of_system(const char *root, struct site sites[SITES_MOST])
{
    const char *windows = folders_windows();

    if (root)
        windows = disk_path(root, "Windows", true);

    const char *native = disk_path(windows, "System32", true);
    const char *narrow = disk_path(windows, "SysWOW64", true);
    if (os_file_kind(narrow) != OS_FILE_FOLDER) {
        sites[0] = site_in(native);
        return 1;
    }
    if (!root)
        native = folders_system(64);
    sites[0] = site_in(native);
    sites[1] = site_in(narrow);
    return 2;
}

const char *sites_check(const struct site *site)
{
    const char *path = disk_path(site->base, system_loader_name, true);
    struct binary loader;

    if (!binary_open(&loader, path) && loader.is_clshim)
        return NULL;
    return format("%s is another loader. Run clshim install again", path);
}

void sites_tell_overrides(const char *root)
{
    (void)root;
    say("An OpenCL.dll beside a program, or a wheel's renamed copy, would override it; clshim "
        "install --app replaces those. A driver's installer may put its own back, and clshim "
        "doctor notices that.");
}
