#include "linker.h"

#include "install/disk.h"

#include <sys/auxv.h>

enum {
    LARGEST_CACHE = 64 * 1024 * 1024,
    CACHE_HEADER = 48,
    CACHE_ENTRY = 24,
};

const char *linker_read(const char *root, const char *path, size_t *size)
{
    struct platform_cause cause;
    char *data = keep(platform_file_read(disk_path(root, path, true), LARGEST_CACHE, size, &cause));

    if (data)
        data[*size] = '\0';
    return data;
}

const char *linker_musl_file(void)
{
    struct platform_image linker;
    const char *name = platform_image_at((const void *)getauxval(AT_BASE), &linker) && linker.file
                           ? text_file_name(linker.file)
                           : "";

    return text_starts_with(name, "ld-musl-")
               ? format("etc/%.*s.path", (int)strcspn(name, "."), name)
               : NULL;
}

const char *linker_musl_folders(const char *root)
{
    const char *text = linker_read(root, linker_musl_file(), &(size_t){0});

    return text ? text : "/lib:/usr/local/lib:/usr/lib\n";
}

/* An entry is four words: flags, name, path and one more. Strings are counted from the header. */
struct strings linker_find_in_cache(const char *cache, size_t size, const char *name)
{
    static const char magic[] = "glibc-ld.so.cache1.1";
    const char *header = memmem(cache, size, magic, sizeof magic - 1);
    size_t room = header ? size - (size_t)(header - cache) : 0;
    struct strings paths = {0};
    uint32_t count = 0, entry[3];

    if (room >= CACHE_HEADER)
        memcpy(&count, header + sizeof magic - 1, sizeof count);
    for (size_t i = 0; i < count && CACHE_HEADER + (i + 1) * CACHE_ENTRY <= room; i++) {
        memcpy(entry, header + CACHE_HEADER + i * CACHE_ENTRY, sizeof entry);
        if (entry[1] < room && entry[2] < room && strcmp(header + entry[1], name) == 0)
            strings_add(&paths, header + entry[2]);
    }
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

/* The running system's cache is read once, since the doctor asks it about every dependency. */
struct strings linker_find(const char *root, const char *name)
{
    static const char *cache, *cache_root;
    static size_t size;

    if (linker_musl_file())
        return find_in_folders(root, name);
    if (!cache || strcmp(cache_root, root) != 0)
        cache = linker_read(cache_root = root, "etc/ld.so.cache", &size);
    return cache ? linker_find_in_cache(cache, size, name) : (struct strings){0};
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
