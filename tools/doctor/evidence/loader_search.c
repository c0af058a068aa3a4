#include "loader_search.h"

#include "command/drivers/default_loader.h"
#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/system.h"
#include "pool_array.h"
#include "variables.h"

static struct places places_of(const char *name)
{
    struct places places = {0}, systems = lookup_library(name, NULL);
    const struct environment *environment = default_loader_environment();

    if (name == system_loader_name && environment->loader)
        places_add(&places, environment->loader,
                   (struct reason){PLACE_RPATH, format("the %s environment", environment->kind)});
    for (size_t i = 0; i < systems.count; i++)
        places_add(&places, systems.items[i].path, systems.items[i].why);
    return places;
}

static void search_name(struct found_loaders *loaders, struct strings *seen, const char *name)
{
    struct places places = places_of(name);
    bool has_winner = false;

    for (size_t i = 0; i < places.count; i++) {
        struct found_loader loader = {
            .place = places.items[i], .name = name, .comes_first = !has_winner};
        const char *file = real_path(loader.place.path);

        loader.damage = binary_open(&loader.binary, loader.place.path);
        loader.wins = !has_winner && !loader.damage && binary_fits(&loader.binary, own_binary());
        has_winner |= loader.wins;
        if (!loader.damage && strings_have(seen, file))
            continue;
        strings_add(seen, file);
        *POOL_APPEND(loaders->items, loaders->count) = loader;
    }
}

/* Programs that open the loader themselves may ask by another name, and get another file. */
struct found_loaders loader_search_run(void)
{
    struct found_loaders loaders = {0};
    struct strings seen = {0};

    search_name(&loaders, &seen, system_loader_name);
    if (system_loader_alias)
        search_name(&loaders, &seen, system_loader_alias);
    return loaders;
}

const struct found_loader *loader_search_winner(const struct found_loaders *loaders,
                                                const char *name)
{
    for (size_t i = 0; i < loaders->count; i++) {
        if (loaders->items[i].wins && strcmp(loaders->items[i].name, name) == 0)
            return &loaders->items[i];
    }
    return NULL;
}

bool loader_search_finds_alias(void)
{
    return lookup_library(system_loader_alias, NULL).count > 0;
}

/* A wheel's loader finds its drivers through the RPATH of the extension that uses it. */
struct trial loader_search_ask(const char *path)
{
    static struct candidate loader;
    const char *earlier = variables_get("LD_LIBRARY_PATH"), *folder = folder_of(path);
    struct change change = {0};

    loader = (struct candidate){
        .library = (char *)path, .source = (char *)path, .name = (char *)"the loader"};
    if (text_ends_with(folder, ".libs")) {
        if (earlier && *earlier)
            folder = format("%s:%s", folder, earlier);
        change = variables_setting("LD_LIBRARY_PATH", folder);
    }
    variables_apply(&change);

    struct trial trial = trial_run("loader", &loader, 1);
    variables_undo(&change);
    return trial;
}
