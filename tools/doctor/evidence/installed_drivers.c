#include "installed_drivers.h"

#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/system.h"
#include "os_path.h"
#include "pool_array.h"

enum {
    MOST_TRIED = 8
};

/* Besides the linker's own: boards', phones', Nix's, WSL's and container runtimes' folders. */
static const char usual_folders[] =
    "/usr/lib:/usr/lib64:/usr/lib/*:/usr/lib64/*:/usr/lib/*-linux-*/*:/usr/local/lib*:"
    "/usr/local/lib*/*:/usr/local/*/lib*:/opt/*/lib*:/opt/*/lib*/*-linux-*:/vendor/lib*:"
    "/vendor/lib*/egl:/system/vendor/lib*:/run/opengl-driver/lib:/usr/lib/wsl/lib";

/* A simulator has a driver's exports, and is registered only by those who want it. */
static const char not_drivers[] = "liboclgrind*, oclgrind*";

static bool open_driver(struct binary *binary, const char *path)
{
    return !binary_open(binary, path) && binary_fits(binary, own_binary()) &&
           binary_is_driver(binary);
}

/* Of several versions, the last in order is taken to be the newest. */
static const char *find_installed(const char *place)
{
    struct strings paths = {0};
    struct binary binary;

    if (strchr(place, '/')) {
        paths = paths_matching(place);
    } else {
        struct places places = lookup_library(place, NULL);

        for (size_t i = places.count; i--;)
            strings_add(&paths, places.items[i].path);
    }
    for (size_t i = paths.count; i--;) {
        if (open_driver(&binary, paths.items[i]))
            return paths.items[i];
    }
    return NULL;
}

const char *installed_drivers_of_vendor(const struct vendor *vendor)
{
    const char *path = NULL;

    if (!vendor || !vendor->places)
        return NULL;

    char *places = format("%s", vendor->places);
    for (const char *place; !path && (place = text_next_item(&places));)
        path = find_installed(place);
    return path;
}

/* The length of the version that starts here, or 0. */
static size_t version_at(const char *library, const char *at)
{
    if (*at < '0' || *at > '9')
        return 0;

    size_t length = strspn(at, "0123456789.");
    bool follows_dot = at > library && at[-1] == '.';
    if (follows_dot || memchr(at, '.', length - 1))
        return length;
    return 0;
}

/* "/opt/x-6.2/lib/liby.so.2.1" gives the same with a star for each version. */
static const char *any_version_of(const char *library)
{
    char *pattern = format("%s", library), *end = pattern;

    for (const char *at = library; *at;) {
        size_t length = version_at(library, at);

        if (length) {
            *end++ = '*';
            at += length;
        } else {
            *end++ = *at++;
        }
    }
    *end = '\0';
    return pattern;
}

/* An environment's registration may name its own library by a path that was never filled in. */
static const char *copy_near_registration(const struct candidate *driver)
{
    if (!text_matches("*/etc/OpenCL/vendors/*.icd", driver->source))
        return NULL;

    const char *copy = find_installed(
        format("%s/../../../lib/%s", folder_of(driver->source), os_path_name(driver->library)));
    if (!copy)
        return NULL;
    return real_path(copy);
}

const char *installed_drivers_copy_of(const struct tried_driver *driver)
{
    const char *library = driver->candidate->library;
    const char *path = installed_drivers_of_vendor(driver->vendor);

    if (!path)
        path = find_installed(any_version_of(library));
    if (!path)
        path = find_installed(os_path_name(library));
    if (!path)
        path = copy_near_registration(driver->candidate);
    return path;
}

struct search {
    struct map seen; /* files and folders, through their links */
    struct found_drivers found;
};

static bool is_new(struct search *search, const char *real)
{
    if (map_get_name(&search->seen, real))
        return false;
    map_put_name(&search->seen, real, search);
    return true;
}

static void pass_over(struct search *search, const struct candidates *drivers)
{
    for (size_t i = 0; i < drivers->count; i++)
        is_new(search, tried_drivers_file_of(drivers->items[i].library));
}

static void try_file(struct search *search, const char *path)
{
    struct binary binary;

    if (search->found.count == MOST_TRIED || !is_new(search, real_path(path)) ||
        !open_driver(&binary, path))
        return;

    struct candidate *candidate = must(calloc(1, sizeof *candidate));
    candidate->library = candidate->source = (char *)path;
    candidate->name = (char *)os_path_name(path);
    *POOL_APPEND(search->found.items, search->found.count) = (struct found_driver){
        .path = path,
        .vendor = vendors_of_library(path),
        .is_icd = !strings_have(&binary.exports, "clGetPlatformIDs") ||
                  strings_have(&binary.exports, "clIcdGetPlatformIDsKHR"),
        .trial = trial_run("driver", candidate, 1),
    };
}

static void search_folder(struct search *search, const char *folder)
{
    if (!is_new(search, format("%s/", real_path(folder))))
        return;

    struct strings names = names_in(folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];

        if (list_matches("lib*.so, lib*.so.*, *.dll", name) && !list_matches(not_drivers, name))
            try_file(search, format("%s/%s", folder, name));
    }
}

static struct found_drivers search_folders(const struct strings *folders,
                                           const struct registered *known)
{
    static struct search search;

    search.found = (struct found_drivers){0};
    pass_over(&search, &known->all);
    pass_over(&search, &known->by_default);
    for (size_t i = 0; i < folders->count; i++)
        search_folder(&search, folders->items[i]);
    return search.found;
}

struct found_drivers installed_drivers_in_environment(const char *path,
                                                      const struct registered *known)
{
    struct strings folders = {0};

    strings_add(&folders, format("%s/lib", path));
    strings_add(&folders, format("%s/Library/bin", path));
    return search_folders(&folders, known);
}

struct found_drivers installed_drivers_in_system(const struct registered *known)
{
    struct strings patterns = strings_split(usual_folders, ":");
    struct strings folders = strings_split(variables_get("LD_LIBRARY_PATH"), ":");

    if (system_uses_pe)
        return (struct found_drivers){0};
    for (size_t i = 0; i < patterns.count; i++) {
        struct strings paths = paths_matching(patterns.items[i]);

        for (size_t k = 0; k < paths.count; k++)
            strings_add(&folders, paths.items[k]);
    }
    return search_folders(&folders, known);
}
