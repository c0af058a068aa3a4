/* Starts a program with the loader preloaded. Preloading beats an RPATH, and its functions also
 * come before those of a renamed copy. */
#include "launch.h"

#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/console.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "origin.h"
#include "os_path.h"
#include "os_process.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    CANNOT_EXECUTE = 126,
    NOT_FOUND = 127,
};

static void warn_if_it_cannot_win(const char *path, const char *loader)
{
    struct binary program, library;
    struct stat status;

    if (!path || stat(path, &status) != 0 || binary_open(&program, path) ||
        binary_open(&library, loader))
        return;
    if ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
        (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
        (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0))
        complain(0,
                 "%s runs with raised privileges, so it keeps its own loader. Install clshim for "
                 "the whole system",
                 path);
    else if (!binary_fits(&library, &program))
        complain(0,
                 "%s is %s and this loader is %s, so it keeps its own. Use a build of clshim that "
                 "matches",
                 path, binary_architecture(&program), binary_architecture(&library));
    else if (program.is_static)
        complain(0,
                 "%s is linked statically, so no loader can be put in front of it. Relink it "
                 "against libOpenCL.so.1",
                 path);
    else if (strings_have(&program.exports, "clGetPlatformIDs"))
        complain(0, "%s has a loader built in, which comes first. Relink it against libOpenCL.so.1",
                 path);
}

static bool make_private_folder(const char *folder)
{
    struct stat status;

    mkdir(folder, 0700);
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & 022);
}

/* A link to the file, under `name`, in a folder that holds only links to that file. */
static const char *link_to(const char *path, const char *name)
{
    const char *top = format("/tmp/clshim-%lu", (unsigned long)geteuid());
    const char *folder =
        format("%s/%016llx", top, (unsigned long long)text_hash(0, path, strlen(path)));
    const char *link = format("%s/%s", folder, name);

    if (make_private_folder(top) && make_private_folder(folder) &&
        (symlink(path, link) == 0 || errno == EEXIST))
        return link;
    exit(
        complain(EXIT_PROBLEMS,
                 "%s cannot be put in front, since no link to it can be made in %s. Move clshim to "
                 "a path without blanks, colons, semicolons or dollar signs",
                 path, top));
}

/* The dynamic linker's variables have no way to quote these. */
static bool is_awkward(const char *path)
{
    return strpbrk(path, " :;$") != NULL;
}

static const char *preloadable(const char *path)
{
    if (is_awkward(path))
        return link_to(path, os_path_name(path));
    return path;
}

/* The loader's own folder will not do where it is shared: the other libraries there would then beat
 * the program's. */
static const char *folder_with_loader_alone(const char *loader)
{
    static const char *const places[] = {"../loader/libOpenCL.so.1",
                                         BIN_TO_LIB "/clshim/libOpenCL.so.1"};
    const char *found = own_file(places, COUNT_OF(places));

    if (found && !is_awkward(found))
        return folder_of(found);
    link_to(loader, system_loader_alias);
    return folder_of(link_to(loader, system_loader_name));
}

static void put_first(const char *variable, const char *item)
{
    const char *earlier = keep(os_variable(variable));

    if (earlier)
        item = must(text_join(item, ":", earlier));
    setenv(variable, item, 1);
}

/* A library that defines OpenCL's functions without being a loader is a tool that the user put in
 * front, and may or may not pass the calls on. */
static bool is_preloaded_loader(const char *entry)
{
    struct places places = lookup_library(entry, NULL);
    struct binary library;

    if (origin_is_loader_name(entry))
        return true;
    if (!places.count || binary_open(&library, places.items[0].path))
        return false;
    if (library.own_name && origin_is_loader_name(library.own_name))
        return true;
    if (strings_have(&library.exports, "clGetPlatformIDs"))
        complain(0,
                 "%s is preloaded and comes first, so clshim sees only the calls that it passes on",
                 library.path);
    return false;
}

/* What was preloaded already stays first, as a sanitizer's run time must, up to any other loader.
 */
static void preload(const char *loader)
{
    static const char *const aliases[] = {"command/run/libclshim-alias.so",
                                          BIN_TO_LIB "/clshim/libclshim-alias.so"};
    const char *alias = own_file(aliases, COUNT_OF(aliases));
    struct strings earlier = strings_split(keep(os_variable("LD_PRELOAD")), " :");
    struct strings preloads = {0};
    size_t at = 0;

    for (; at < earlier.count && !(*earlier.items[at] && is_preloaded_loader(earlier.items[at]));
         at++)
        strings_add(&preloads, earlier.items[at]);
    strings_add(&preloads, preloadable(loader));
    if (alias)
        strings_add(&preloads, preloadable(alias));
    for (; at < earlier.count; at++)
        strings_add(&preloads, earlier.items[at]);
    setenv("LD_PRELOAD", strings_join(&preloads, ":", SIZE_MAX), 1);
}

int launch_program(char **argv, const char *loader)
{
    warn_if_it_cannot_win(system_find_program(argv[0]), loader);
    preload(loader);
    /* For programs that search this themselves, and for musl, which takes no notice of a preloaded
     * library's soname. */
    put_first("LD_LIBRARY_PATH", folder_with_loader_alone(loader));
    /* gcc's AddressSanitizer stops a program if any library comes before its own, in case that one
     * replaces malloc. Ours do not. */
    put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
    execvp(argv[0], argv);

    int error = errno;
    complain(0, "cannot run %s: %s", argv[0], strerror(error));
    if (error == ENOENT)
        return NOT_FOUND;
    return CANNOT_EXECUTE;
}
