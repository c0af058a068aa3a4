#include "places.h"

#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "os_file.h"
#include "os_path.h"
#include "text.h"

#include <stdlib.h>

void places_add(struct places *places, const char *path, struct reason why)
{
    if (os_file_kind(path) != OS_FILE_REGULAR)
        return;
    for (size_t i = 0; i < places->count; i++) {
        const char *known = real_path(places->items[i].path), *real = real_path(path);

        if (os_paths_equal(known, real))
            return;
    }

    struct place *items = must(calloc(places->count + 1, sizeof *items));
    for (size_t i = 0; i < places->count; i++)
        items[i] = places->items[i];
    items[places->count++] = (struct place){.path = path, .why = why};
    places->items = items;
}

void places_add_in(struct places *places, const char *folder, const char *name, bool any_case,
                   struct reason why)
{
    struct strings names = {0};

    if (any_case && !system_uses_pe)
        names = names_in(folder);
    for (size_t i = 0; i < names.count; i++) {
        if (text_equal_any_case(names.items[i], name))
            name = names.items[i];
    }
    places_add(places, format("%s%c%s", folder, OS_FOLDER_SEPARATORS[0], name), why);
}

void places_add_bundled(struct places *places, const char *name, const struct chain *user)
{
    while (user->parent)
        user = user->parent;

    const char *folder = folder_of(user->binary.path);
    places_add_in(places, folder, name, true,
                  (struct reason){PLACE_BUNDLED, "the file's own folder"});
    for (int up = 0; up < 4 && text_matches("*.pyd", user->binary.path); up++) {
        places_add_in(places, format("%s.libs", folder), name, true,
                      (struct reason){PLACE_BUNDLED, "the wheel's own libraries"});
        folder = folder_of(folder);
    }
}
