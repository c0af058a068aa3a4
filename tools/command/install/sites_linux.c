/* Installs for the whole system: a folder of our own, which the dynamic linker searches first. */
#include "sites.h"

#include "common/binaries/linker.h"
#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/child.h"
#include "common/console.h"
#include "common/system.h"
#include "discovery/displaced.h"
#include "origin.h"
#include "os_file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Each architecture has its own folder, switch and record. */
static const char *own_name(void)
{
    return format("clshim-%s", binary_processor(own_binary()));
}

static const char *own_folder(void)
{
    return format("/usr/local/lib/%s", own_name());
}

/* -X keeps it from changing other packages' links. */
static bool run_ldconfig(const struct site *site, struct cause *cause)
{
    const char *program = system_find_program("/sbin/ldconfig");
    const char *argv[] = {"ldconfig", "-X", "-r", site->base, NULL};
    struct cause why;

    if (strcmp(site->base, "/") == 0)
        argv[2] = NULL;
    if (program)
        argv[0] = program;

    struct child *child = child_try(argv, &(struct child_options){0}, &why);
    if (!child)
        return cause_set(cause, "ldconfig did not start: %s", why.text);

    int status = child_wait(child, CHILD_FOREVER).status;
    linker_forget();
    return status == 0 || cause_set(cause, "ldconfig failed. Mend that, and run this again");
}

static struct content text_content(const char *text)
{
    return (struct content){CONTENT_TEXT, text, strlen(text)};
}

/* The name sorts before the 000_cuda.conf and 00-rocm.conf of vendors: bytewise by its plus sign,
 * and by its zeros for an old ldconfig that goes by the locale. */
static void add_glibc_switch(struct site *site)
{
    site_add(site, format("etc/ld.so.conf.d/+0000-%s.conf", own_name()),
             text_content(format("# clshim uninstall removes this file.\n%s\n", own_folder())),
             true);
    site->refresh = run_ldconfig;
    if (os_file_kind(disk_path(site->base, "etc/ld.so.conf", true)) == OS_FILE_MISSING)
        site->fault = "it has no /etc/ld.so.conf. Use clshim run, or clshim install --app";
}

/* musl has one list, which belongs to the administrator, and no cache. */
static void add_musl_switch(struct site *site)
{
    const char *line = format("%s\n", own_folder()), *folders = linker_musl_folders(site->base);

    if (!text_starts_with(folders, line))
        folders = format("%s%s", line, folders);
    site_add(site, linker_musl_file(), text_content(folders), true);
}

/* The library that programs get now, if that is a driver and no loader; or else NULL. */
static const char *built_in_driver(const char *root)
{
    const char *const names[] = {system_loader_name, system_loader_alias};
    struct binary library;

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct strings paths = linker_find(root, names[i]);

        for (size_t k = 0; k < paths.count; k++) {
            if (binary_open(&library, disk_path(root, paths.items[k], true)) || library.is_clshim ||
                !binary_fits(&library, own_binary()))
                continue;

            if (library.is_loader || !strings_have(&library.exports, "clGetPlatformIDs"))
                return NULL;
            return paths.items[k];
        }
    }
    return NULL;
}

static void keep_built_in_driver(struct site *site)
{
    const char *driver = built_in_driver(site->base);

    if (driver)
        site_add(site, format("%s/" DISPLACED_REGISTRATION, own_folder() + 1),
                 text_content(format("%s\n", driver)), false);
}

size_t sites_of_system(const char *root, struct site sites[SITES_MOST])
{
    if (!root)
        root = "/";
    sites[0] = (struct site){.base = root, .record = format("etc/%s.installed", own_name())};
    site_add_loader(sites, format("%s/", own_folder() + 1), own_binary());
    keep_built_in_driver(sites);
    if (linker_musl_file())
        add_musl_switch(sites);
    else
        add_glibc_switch(sites);
    return 1;
}

static const char *advice_for_unsearched(void)
{
    if (linker_musl_file())
        return "Run clshim install again";
    return "Make 'include /etc/ld.so.conf.d/*.conf' the first line of /etc/ld.so.conf, and run "
           "clshim install again";
}

static const char *advice_for_rival(const char *path)
{
    if (strstr(path, "/glibc-hwcaps/"))
        return "Move that file away";
    return "List its folder later";
}

static const char *check_name(const char *root, const char *name)
{
    struct strings paths = linker_find(root, name);
    const char *ours = format("%s/%s", own_folder(), name);
    struct binary loader;

    if (!strings_have(&paths, ours))
        return format("the dynamic linker does not search %s. %s", own_folder(),
                      advice_for_unsearched());
    for (size_t i = 0; strcmp(paths.items[i], ours) != 0; i++) {
        const char *path = paths.items[i];

        if (!binary_open(&loader, disk_path(root, path, true)) &&
            binary_fits(&loader, own_binary()))
            return format("%s comes first, through %s. %s, and run clshim install again", path,
                          linker_why(root, path), advice_for_rival(path));
    }
    return NULL;
}

const char *sites_check(const struct site *site)
{
    const char *fault = check_name(site->base, system_loader_name);

    if (fault)
        return fault;
    return check_name(site->base, system_loader_alias);
}

static void tell_preloaded(const char *root)
{
    struct strings paths =
        strings_split(linker_read(root, "etc/ld.so.preload", &(size_t){0}), " \t\r\n:");

    for (size_t i = 0; i < paths.count; i++) {
        if (origin_is_loader_name(paths.items[i]))
            say("%s still comes first, through /etc/ld.so.preload.", paths.items[i]);
    }
}

static void tell_variables(void)
{
    struct places places = lookup_library(system_loader_name, NULL);
    struct binary loader;

    for (size_t i = 0; i < places.count; i++) {
        const struct place *place = &places.items[i];
        bool is_from_variable =
            place->why.kind == PLACE_PRELOAD || place->why.kind == PLACE_VARIABLE;

        if (is_from_variable && !binary_open(&loader, place->path) && !loader.is_clshim)
            say("%s still comes first here, through %s.", place->path, place->why.words);
    }
}

void sites_tell_overrides(const char *root)
{
    if (!root) {
        tell_variables();
        root = "/";
    }
    tell_preloaded(root);
    say("A loader that LD_PRELOAD, LD_LIBRARY_PATH or a program's RPATH names would override it, "
        "as in conda and in wheels. clshim doctor FILE shows that, and clshim run gets past it.");
}
