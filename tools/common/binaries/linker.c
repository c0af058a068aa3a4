#include "linker.h"

#include "common/disk.h"
#include "common/files.h"
#include "common/pool.h"
#include "linux/search_order.h"
#include "os_file.h"
#include "os_image.h"
#include "os_path.h"
#include "text.h"

#include <stdlib.h>
#include <sys/auxv.h>

enum {
    LARGEST_CACHE = 64 * 1024 * 1024
};

const char *linker_read(const char *root, const char *path, size_t *size)
{
    struct cause cause;

    return keep(os_file_read(disk_path(root, path, true), LARGEST_CACHE, size, &cause));
}

const char *linker_musl_file(void)
{
    struct os_image linker;

    if (!os_image_at((const void *)getauxval(AT_BASE), &linker) || !linker.file)
        return NULL;

    const char *name = os_path_name(linker.file);
    if (!text_starts_with(name, "ld-musl-"))
        return NULL;
    return format("etc/%.*s.path", (int)strcspn(name, "."), name);
}

const char *linker_musl_folders(const char *root)
{
    const char *text = linker_read(root, linker_musl_file(), &(size_t){0});

    if (!text)
        return SEARCH_MUSL_DEFAULTS "\n";
    return text;
}

static bool add_path(void *paths, const char *path)
{
    strings_add(paths, path);
    return false;
}

struct strings linker_find_in_cache(const char *cache, size_t size, const char *name)
{
    struct strings paths = {0};

    search_cache(cache, size, name, add_path, &paths);
    return paths;
}

static struct strings find_in_folders(const char *root, const char *name)
{
    struct strings folders = strings_split(linker_musl_folders(root), ":\n"), paths = {0};

    for (size_t i = 0; i < folders.count; i++) {
        if (*folders.items[i])
            strings_add(&paths, format("%s/%s", folders.items[i], name));
    }
    return paths;
}

struct os_stamp_memo *linker_cache(void)
{
    static struct os_stamp_memo cache;

    return &cache;
}

void linker_forget(void)
{
    free(linker_cache()->data);
    linker_cache()->data = NULL;
}

struct strings linker_find(const char *root, const char *name)
{
    size_t size;

    if (linker_musl_file())
        return find_in_folders(root, name);

    const char *cache = linker_read(root, "etc/ld.so.cache", &size);
    if (!cache)
        return (struct strings){0};
    return linker_find_in_cache(cache, size, name);
}

static bool lists_folder(const char *root, const char *file, const char *folder)
{
    struct strings lines = strings_split(linker_read(root, file, &(size_t){0}), "\r\n");

    return strings_have(&lines, folder) || strings_have(&lines, format("%s/", folder));
}

const char *linker_why(const char *root, const char *path)
{
    struct strings names = names_in(disk_path(root, "etc/ld.so.conf.d", true)), files = {0};

    if (linker_musl_file())
        return format("the dynamic linker's folders (/%s)", linker_musl_file());
    strings_add(&files, "/etc/ld.so.conf");
    for (size_t i = 0; i < names.count; i++) {
        if (text_ends_with(names.items[i], ".conf"))
            strings_add(&files, format("/etc/ld.so.conf.d/%s", names.items[i]));
    }
    for (size_t i = 0; i < files.count; i++) {
        if (lists_folder(root, files.items[i], folder_of(path)))
            return format("the dynamic linker's cache (%s)", files.items[i]);
    }
    return "the dynamic linker's cache";
}
