/* Starts a program with the loader preloaded. Preloading beats an RPATH, and its functions also
 * come before those of a renamed copy. */
#include "linker.h"
#include "places.h"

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

/* LD_PRELOAD has no way to quote a blank or a colon, so such a file is reached through a link. */
static const char *preloadable(const char *path)
{
    const char *folder = format("/tmp/clshim-%lu", (unsigned long)geteuid());
    const char *link =
        format("%s/%016llx.so", folder, (unsigned long long)text_hash(0, path, strlen(path)));
    struct stat status;

    if (!strpbrk(path, " :"))
        return path;
    mkdir(folder, 0700);
    if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & 022) && (symlink(path, link) == 0 || errno == EEXIST))
        return link;
    exit(complain(EXIT_PROBLEMS,
                  "%s cannot be preloaded. Move clshim to a path without blanks or colons", path));
}

/* musl takes no notice of a preloaded library's soname, and still searches for the name. */
static void make_findable(const char *loader)
{
    const char *earlier = keep(platform_variable("LD_LIBRARY_PATH"));

    if (linker_musl_file())
        setenv("LD_LIBRARY_PATH",
               format("%s%s%s", earlier ? earlier : "", earlier ? ":" : "", folder_of(loader)), 1);
}

int system_run(char **argv, const char *loader)
{
    static const char *const aliases[] = {"libclshim-alias.so",
                                          BIN_TO_LIB "/clshim/libclshim-alias.so"};
    const char *alias = places_near_self(aliases, COUNT_OF(aliases)),
               *earlier = getenv("LD_PRELOAD");
    struct strings preloads = {0};

    /* What was preloaded already stays first, as a sanitizer's run time must. */
    if (earlier && *earlier)
        strings_add(&preloads, earlier);
    strings_add(&preloads, preloadable(loader));
    if (alias)
        strings_add(&preloads, preloadable(alias));
    warn_if_it_cannot_win(system_find_program(argv[0]), loader);
    setenv("LD_PRELOAD", strings_join(&preloads, ":", SIZE_MAX), 1);
    make_findable(loader);
    execvp(argv[0], argv);

    int error = errno;
    return complain(error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE, "cannot run %s: %s", argv[0],
                    strerror(error));
}
