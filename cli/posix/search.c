/* Where the dynamic linker looks for a library. */
#include "places.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LARGEST_CACHE = 64 * 1024 * 1024,
    CACHE_HEADER = 48,
    CACHE_ENTRY = 24,
};

const char system_loader_name[] = "libOpenCL.so.1";
const bool system_uses_pe = false;

const char *system_own_path(void)
{
    return real_path("/proc/self/exe");
}

const char *system_own_loader(void)
{
    static const char *const places[] = {"../loader/libOpenCL.so.1", BIN_TO_LIB "/libOpenCL.so.1"};

    return places_near_self(places, COUNT_OF(places));
}

const char *system_find_program(const char *name)
{
    const char *list = getenv("PATH");
    struct strings folders = strings_split(list ? list : "/bin:/usr/bin", ":");

    for (size_t i = 0; i < folders.count; i++) {
        const char *path = strchr(name, '/')
                               ? name
                               : format("%s/%s", *folders.items[i] ? folders.items[i] : ".", name);

        if (platform_file_kind(path) == PLATFORM_FILE_REGULAR && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

static void add_folders(struct places *places, const char *list, const char *name,
                        const struct binary *origin, const char *why)
{
    struct strings folders = strings_split(list && *list ? list : NULL, ":");

    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = *folders.items[i] ? folders.items[i] : ".";

        if (origin &&
            (text_starts_with(folder, "$ORIGIN") || text_starts_with(folder, "${ORIGIN}")))
            folder = real_path(format("%s%s", folder_of(origin->path),
                                      folder + strlen("$ORIGIN") + (folder[1] == '{' ? 2 : 0)));
        places_add_in(places, folder, name, false, why);
    }
}

static const char *read_text(const char *path, size_t *size)
{
    struct platform_cause cause;
    char *data = keep(platform_file_read(path, LARGEST_CACHE, size, &cause));

    if (data)
        data[*size] = '\0';
    return data;
}

static const char *why_cached(const char *path)
{
    const char *why = "the dynamic linker's cache";
    glob_t files;
    size_t size;

    if (glob("/etc/ld.so.conf.d/*.conf", 0, NULL, &files) != 0)
        return why;
    for (size_t i = files.gl_pathc; i--;) {
        struct strings lines = strings_split(read_text(files.gl_pathv[i], &size), "\r\n");

        if (strings_have(&lines, folder_of(path)) ||
            strings_have(&lines, format("%s/", folder_of(path))))
            why = format("the dynamic linker's cache (%s)", files.gl_pathv[i]);
    }
    globfree(&files);
    return why;
}

/* An entry is four words: flags, name, path and one more. Strings are counted from the header. */
static void add_cached(struct places *places, const char *name)
{
    static const char magic[] = "glibc-ld.so.cache1.1";
    static const char *file;
    static size_t size;

    if (!file && !(file = read_text("/etc/ld.so.cache", &size)))
        return;

    const char *cache = memmem(file, size, magic, sizeof magic - 1);
    size_t room = cache ? size - (size_t)(cache - file) : 0;
    uint32_t count = 0, entry[3];

    if (room >= CACHE_HEADER)
        memcpy(&count, cache + sizeof magic - 1, sizeof count);
    for (size_t i = 0; i < count && CACHE_HEADER + (i + 1) * CACHE_ENTRY <= room; i++) {
        memcpy(entry, cache + CACHE_HEADER + i * CACHE_ENTRY, sizeof entry);
        if (entry[1] < room && entry[2] < room && strcmp(cache + entry[1], name) == 0)
            places_add(places, cache + entry[2],
                       binary_is_loader_name(name) ? why_cached(cache + entry[2]) : "");
    }
}

static void add_preloaded(struct places *places, const char *name)
{
    struct strings paths = strings_split(getenv("LD_PRELOAD"), " :");
    struct binary binary;

    for (size_t i = 0; i < paths.count; i++) {
        if (strchr(paths.items[i], '/') && !binary_open(&binary, paths.items[i]) &&
            binary.own_name && strcmp(binary.own_name, name) == 0)
            places_add(places, paths.items[i], "LD_PRELOAD");
    }
}

struct places system_search(const char *name, const struct chain *user)
{
    struct places places = {0};

    if (user && user->binary.is_pe) {
        places_add_bundled(&places, name, user);
    } else if (strchr(name, '/')) {
        places_add(&places, name, "its full path");
    } else {
        add_preloaded(&places, name);
        for (const struct chain *link = user; link && !user->binary.runpath; link = link->parent)
            add_folders(&places, link->binary.runpath ? NULL : link->binary.rpath, name,
                        &link->binary,
                        format("the RPATH of %s", text_file_name(link->binary.path)));
        add_folders(&places, getenv("LD_LIBRARY_PATH"), name, NULL, "LD_LIBRARY_PATH");
        if (user)
            add_folders(&places, user->binary.runpath, name, &user->binary,
                        format("the RUNPATH of %s", text_file_name(user->binary.path)));
        add_cached(&places, name);
        add_folders(&places, "/lib64:/usr/lib64:/lib:/usr/lib", name, NULL, "the system's folders");
    }
    return places;
}

bool system_provides(const char *name, const struct binary *user)
{
    return user->is_pe && (text_matches("api-ms-*", name) || text_matches("kernel32.dll", name) ||
                           text_matches("msvcrt.dll", name));
}
