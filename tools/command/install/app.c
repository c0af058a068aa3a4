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

static bool supplies_imports(const struct binary *user, const struct binary *library)
{
    for (size_t i = 0; i < user->imports.count; i++) {
        if (strings_have(&library->exports, user->imports.items[i]))
            return true;
    }
    return false;
}

/* clBLAS and its like also have names that start with cl. */
static bool imports_api_from(const struct binary *user, const char *dll)
{
    for (size_t i = 0; i < user->imports.count; i++) {
        if (strcmp(user->import_sources.items[i], dll) != 0)
            continue;
        for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
            if (strcmp(user->imports.items[i], api_functions[slot].name) == 0)
                return true;
        }
    }
    return false;
}

bool app_is_loader_of(const struct binary *user, const char *name, const struct binary *library)
{
    if (origin_is_loader_name(name))
        return true;
    if (user->is_pe)
        return imports_api_from(user, name);
    return library && strings_have(&library->exports, "clGetPlatformIDs") &&
           supplies_imports(user, library);
}

/* Of an ELF file's libraries with other names, only those in its own folder are looked into. */
static const char *loader_needed_by(const struct binary *binary)
{
    for (size_t i = 0; i < binary->needs.count; i++) {
        const char *name = binary->needs.items[i];
        struct binary library;

        if (app_is_loader_of(binary, name, NULL))
            return name;
        if (!binary->is_pe && binary->imports.count &&
            !binary_open(&library, format("%s/%s", folder_of(binary->path), name)) &&
            app_is_loader_of(binary, name, &library))
            return name;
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
    if (text_matches("*.exe", file->path))
        return 2;
    return 1;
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

/* Anything stranger is left alone. */
static bool is_plain_name(const char *name)
{
    static const char usual[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

    return !name[strspn(name, usual)];
}

/* The names, as a comma list, by which the folder's files get their OpenCL functions. */
static const char *loaders_needed_in(const struct site *site, const struct strings *names)
{
    struct strings needed = {0};
    struct binary file;

    for (size_t i = 0; i < names->count; i++) {
        if (!open_code(site, names->items[i], &file))
            continue;

        const char *name = loader_needed_by(&file);
        if (name && is_plain_name(name) && !strings_have(&needed, name))
            strings_add(&needed, name);
    }
    return strings_join(&needed, ",", SIZE_MAX);
}

/* A wheel's tools add a hash to the name. A library of any other name may be more than a loader. */
static bool is_renamed_loader(const struct site *site, const char *name, const char *needed)
{
    struct binary library;

    if (!is_plain_name(name))
        return false;
    if (origin_is_loader_name(name))
        return strchr(name, '-') != NULL;
    if (!list_matches(needed, name) || binary_open(&library, disk_path(site->base, name, true)))
        return false;
    if (library.other_exports && !library.is_clshim)
        exit(complain(
            EXIT_PROBLEMS,
            "%s supplies the program's OpenCL functions, and others that this loader lacks, "
            "so it cannot be replaced. Nothing was changed",
            library.path));
    return true;
}

void app_add_loader(struct site *site)
{
    struct strings names = names_in(site->base);
    struct binary user = typical_file(site, &names);
    struct content loader = site_add_loader(site, "", &user);
    const char *needed = loaders_needed_in(site, &names);

    for (size_t i = 0; i < names.count && !site->fault; i++) {
        if (is_renamed_loader(site, names.items[i], needed))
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
