#include "app.h"

#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/console.h"
#include "common/files.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "discovery/displaced.h"
#include "origin.h"

#include <stdlib.h>

struct site app_site(const char *folder)
{
    return (struct site){.base = real_path(folder), .record = DISPLACED_RECORD};
}

static const char *loader_needed_by(const struct binary *binary)
{
    for (size_t i = 0; i < binary->needs.count; i++) {
        if (origin_is_loader_name(binary->needs.items[i]))
            return binary->needs.items[i];
    }
    return NULL;
}

static bool open_code(const struct site *site, const char *name, struct binary *binary)
{
    const char *path = disk_path(site->base, name, false);

    return !text_starts_with(name, "clshim") && disk_may_be_code(path) &&
           !binary_open(binary, path) && binary->is_pe == system_uses_pe;
}

/* One that is linked against a loader says most, and a program more than a library. */
static int rank_of(const struct binary *file)
{
    if (loader_needed_by(file))
        return 3;
    return text_matches("*.exe", file->path) ? 2 : 1;
}

static struct binary typical_file(const struct site *site, const struct strings *names)
{
    struct binary best = *own_binary(), file;
    int best_rank = 0;

    for (size_t i = 0; i < names->count; i++) {
        if (!open_code(site, names->items[i], &file))
            continue;

        int rank = rank_of(&file);
        if (rank > best_rank) {
            best = file;
            best_rank = rank;
        }
    }
    return best;
}

/* A wheel's tools add a hash to the name. Anything stranger is left alone. */
static bool is_renamed_loader(const char *name)
{
    static const char usual[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

    return origin_is_loader_name(name) && strchr(name, '-') && !name[strspn(name, usual)];
}

void app_add_loader(struct site *site)
{
    struct strings names = names_in(site->base);
    struct binary user = typical_file(site, &names);
    struct content loader = site_add_loader(site, "", &user);

    for (size_t i = 0; i < names.count && !site->fault; i++) {
        if (is_renamed_loader(names.items[i]))
            site_add(site, names.items[i], loader, false);
    }
}

static bool gets_loader(const struct site *site, const struct chain *user, const char *name)
{
    struct places places = lookup_library(name, user);
    struct binary loader;

    for (size_t i = 0; i < places.count; i++) {
        const char *path = places.items[i].path;
        struct reason why = places.items[i].why;

        if (binary_open(&loader, path) || !binary_fits(&loader, &user->binary))
            continue;
        if (strcmp(real_path(folder_of(path)), site->base) == 0)
            return true;
        say("%s would get %s, through %s", user->binary.path, path, why.words);
        if (why.kind == PLACE_RPATH)
            say("  To replace that one: %s", remedy_install(folder_of(path)));
        return false;
    }
    say("%s would find no loader", user->binary.path);
    return false;
}

bool app_check(const struct site *site)
{
    struct strings names = names_in(site->base);
    size_t users = 0, served = 0;

    for (size_t i = 0; i < names.count; i++) {
        struct chain user = {0};

        if (!open_code(site, names.items[i], &user.binary) || !loader_needed_by(&user.binary))
            continue;
        users++;
        served += gets_loader(site, &user, loader_needed_by(&user.binary));
    }
    if (!system_uses_pe && (served < users || !users))
        say("A program looks in this folder only if its RPATH says so, or after: %s",
            remedy_set("LD_LIBRARY_PATH", site->base));
    return served || !users;
}
