#include "files.h"

#include "os_file.h"
#include "os_path.h"
#include "pool.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

char *folder_of(const char *path)
{
    int length = (int)(os_path_name(path) - path);

    return length ? format("%.*s", length - (length > 1), path) : format(".");
}

const char *real_path(const char *path)
{
    const char *real = keep(os_path_resolve(path));

    return real ? real : path;
}

static void add_name(void *names, const char *name)
{
    strings_add(names, format("%s", name));
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

struct strings names_in(const char *folder)
{
    struct cause cause;
    struct strings names = {0};

    os_folder_list(folder, add_name, &names, &cause);
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

struct strings paths_matching(const char *pattern)
{
    struct strings parts = strings_split(pattern, "/"), paths = {0};

    strings_add(&paths, parts.items[0]);
    for (size_t i = 1; i < parts.count; i++) {
        struct strings longer = {0};

        for (size_t k = 0; k < paths.count; k++) {
            const char *folder = format("%s/", paths.items[k]);
            struct strings names = {&parts.items[i], 1};

            if (strpbrk(parts.items[i], "*?"))
                names = names_in(folder);
            for (size_t n = 0; n < names.count; n++) {
                const char *path = format("%s%s", folder, names.items[n]);

                if (text_matches(parts.items[i], names.items[n]) &&
                    os_file_kind(path) != OS_FILE_MISSING)
                    strings_add(&longer, path);
            }
        }
        paths = longer;
    }
    return paths;
}
