/* Where Windows looks for a DLL. */
#include "lookup.h"

#include "common/folders.h"
#include "common/pool.h"
#include "origin.h"
#include "os_file.h"
#include "os_path.h"
#include "os_process.h"
#include "text.h"
#include "windows/search.h"
#include "windows/wide.h"

struct places lookup_library(const char *name, const struct chain *user)
{
    struct strings folders = strings_split(keep(os_variable("PATH")), ";");
    struct places places = {0};
    unsigned bits = 8 * sizeof(void *);

    if (search_is_absolute(must(wide_from(name)))) {
        places_add(&places, name, (struct reason){PLACE_FULL_PATH, "its full path"});
        return places;
    }
    if (user) {
        places_add_bundled(&places, name, user);
        bits = user->binary.bits;
    }
    places_add_in(&places, folders_system(bits), name, true,
                  (struct reason){PLACE_SYSTEM, "System32"});
    places_add_in(&places, folders_windows(), name, true,
                  (struct reason){PLACE_SYSTEM, "the Windows folder"});
    for (size_t i = 0; i < folders.count; i++) {
        if (*folders.items[i])
            places_add_in(&places, must(os_path_expand(folders.items[i])), name, true,
                          (struct reason){PLACE_VARIABLE, "PATH"});
    }
    return places;
}

/* Windows keeps its own DLLs whole, and an extension's Python is loaded before it. */
bool lookup_is_provided(const char *name, const struct binary *user)
{
    if (text_matches("api-ms-*", name) || text_matches("ext-ms-*", name) ||
        (text_matches("python3*.dll", name) && text_matches("*.pyd", user->path)))
        return true;
    return !origin_is_loader_name(name) &&
           os_file_kind(format("%s\\%s", folders_system(user->bits), name)) == OS_FILE_REGULAR;
}
