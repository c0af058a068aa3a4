/* Notices that a library has been replaced, without loading it. */
#include "platform.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define LINKER_CACHE "/etc/ld.so.cache"

enum {
    LARGEST_CACHE = 16 * 1024 * 1024
};

static uint64_t add_file(uint64_t stamp, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return stamp;

    const uint64_t facts[] = {status.st_dev, status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    return text_hash(stamp, facts, sizeof facts);
}

static uint64_t add_folders(uint64_t stamp, const char *folders, const char *name)
{
    while (folders && *folders) {
        char path[PATH_MAX];
        struct text text = TEXT_IN(path);
        size_t length = strcspn(folders, ":;");

        text_add_format(&text, "%.*s%s%s", (int)length, folders, length ? "/" : "", name);
        stamp = add_file(stamp, text_string(&text));
        folders += length + (folders[length] != '\0');
    }
    return stamp;
}

/* In every format of the cache, each path is a string of its own. */
static uint64_t add_cached(uint64_t stamp, const char *name, struct platform_stamp_memo *memo)
{
    struct platform_cause cause;

    if (!memo->data)
        memo->data = platform_file_read(LINKER_CACHE, LARGEST_CACHE, &memo->size, &cause);

    size_t size = memo->size, length = strlen(name) + 1;
    char *cache = memo->data;
    for (char *at = cache; at && (at = memmem(at, size - (size_t)(at - cache), name, length));
         at += length) {
        const char *start = at;

        while (start > cache && start[-1])
            start--;
        if (start < at && at[-1] == '/')
            stamp = add_file(stamp, start);
    }
    return stamp;
}

/* A bare name counts every file that the dynamic linker might choose. The linker's cache counts
 * too: it changes when a package updates one of the driver's dependencies. */
uint64_t platform_library_stamp(const char *name, struct platform_stamp_memo *memo)
{
    uint64_t stamp = add_file(0, LINKER_CACHE);

    if (strchr(name, '/'))
        return add_file(stamp, name);
    stamp = add_folders(stamp, getenv("LD_LIBRARY_PATH"), name);
    stamp = add_folders(stamp, "/lib:/usr/lib:/usr/local/lib:/lib64:/usr/lib64", name);
    return add_cached(stamp, name, memo);
}
