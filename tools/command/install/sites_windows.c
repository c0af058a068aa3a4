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
    const char *windows = root ? disk_path(root, "Windows", true) : folders_windows();
    const char *narrow = disk_path(windows, "SysWOW64", true);
    bool is_64_bit = os_file_kind(narrow) == OS_FILE_FOLDER;

    sites[0] =
        site_in(root || !is_64_bit ? disk_path(windows, "System32", true) : folders_system(64));
    if (is_64_bit)
        sites[1] = site_in(narrow);
    return 1 + is_64_bit;
}

const char *sites_check(const struct site *site)
{
    const char *path = disk_path(site->base, system_loader_name, true);
    struct binary loader;

    return !binary_open(&loader, path) && loader.is_clshim
               ? NULL
               : format("%s is another loader. Run clshim install again", path);
}

void sites_tell_overrides(const char *root)
{
    (void)root;
    say("An OpenCL.dll beside a program, or a wheel's renamed copy, would override it; clshim "
        "install --app replaces those. A driver's installer may put its own back, and clshim "
        "doctor notices that.");
}
