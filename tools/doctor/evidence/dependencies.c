#include "dependencies.h"

#include "command/install/app.h"
#include "common/binaries/lookup.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/system.h"
#include "origin.h"
#include "os_file.h"
#include "pool_array.h"

enum {
    MOST_FILES = 2048,
    MOST_OF_A_DRIVER = 512,
};

/* Every loader on the way is kept, since one that is passed over is often the one expected. */
static void resolve(struct dependencies *found, const struct chain *user, const char *name)
{
    struct places places = lookup_library(name, user);
    struct unmet_need need = {.user = user, .name = name};
    bool is_found = false;

    need.is_loader = app_is_loader_of(&user->binary, name, NULL);
    for (size_t i = 0; i < places.count && (need.is_loader || !is_found); i++) {
        struct chain *link = must(calloc(1, sizeof *link));
        const char *damage = binary_open(&link->binary, places.items[i].path);

        if (damage && is_found)
            continue;
        if (damage) {
            need.damaged = places.items[i].path;
            need.damage = damage;
            break;
        }

        bool fits = binary_fits(&link->binary, &user->binary);
        need.is_loader |= app_is_loader_of(&user->binary, name, &link->binary);
        if (need.is_loader)
            *POOL_APPEND(found->loaders.items, found->loaders.count) =
                (struct found_loader){.binary = link->binary,
                                      .place = places.items[i],
                                      .name = name,
                                      .wins = fits && !is_found};
        if (!fits && !need.misfit.path)
            need.misfit = link->binary;
        if (!fits || is_found)
            continue;
        is_found = true;
        link->parent = user;
        *POOL_APPEND(found->files, found->file_count) = (struct loaded_file){link, name};
    }
    found->wants_loader |= need.is_loader;
    if (!is_found)
        *POOL_APPEND(found->unmet, found->unmet_count) = need;
}

static const char *open_root(const char *path, struct chain *root)
{
    if (os_file_kind(path) == OS_FILE_MISSING && system_find_program(path))
        path = system_find_program(path);

    const char *damage = binary_open(&root->binary, real_path(path));
    if (!damage && system_uses_pe && !root->binary.is_pe)
        return format("it is a %s ELF file, whose libraries can be found only on Linux",
                      binary_architecture(&root->binary));
    return damage;
}

const char *dependencies_follow(const char *path, struct dependencies *found)
{
    struct chain *root = must(calloc(1, sizeof *root));
    const char *damage = open_root(path, root);
    struct strings names = {0};

    if (damage)
        return damage;
    POOL_APPEND(found->files, found->file_count)->link = root;
    for (size_t i = 0; i < found->file_count; i++) {
        const struct chain *user = found->files[i].link;

        for (size_t k = 0; k < user->binary.needs.count; k++) {
            const char *name = user->binary.needs.items[k];

            if (strings_have(&names, name) || lookup_is_provided(name, &root->binary))
                continue;
            if (names.count == MOST_FILES - 1)
                return "it needs more than 2047 libraries, counting theirs";
            strings_add(&names, name);
            resolve(found, user, name);
        }
    }
    return NULL;
}

const struct found_loader *dependencies_loader(const struct dependencies *found)
{
    for (size_t i = 0; i < found->loaders.count; i++) {
        if (found->loaders.items[i].wins)
            return &found->loaders.items[i];
    }
    return NULL;
}

static bool is_api_function(const char *name)
{
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        if (strcmp(name, api_functions[slot].name) == 0)
            return true;
    }
    return false;
}

/* The import as it is shown, if the loader should have it and does not; or else NULL. An ELF
 * library without version nodes satisfies any version, with a warning. */
static const char *lacking_import(const struct binary *user, size_t index,
                                  const struct found_loader *loader)
{
    const char *import = user->imports.items[index], *source = user->import_sources.items[index];
    const struct strings *versions = &loader->binary.versions;
    bool is_exported = strings_have(&loader->binary.exports, import);

    if (user->is_pe && strcmp(source, loader->name) == 0 && !is_exported)
        return import;
    if (!*source && is_api_function(import) && !is_exported)
        return import;
    if (user->is_pe || !text_starts_with(source, "OPENCL_"))
        return NULL;
    if (!is_exported || (versions->count && !strings_have(versions, source)))
        return format("%s (%s)", import, source);
    return NULL;
}

struct strings dependencies_lacking(const struct dependencies *found,
                                    const struct found_loader *loader)
{
    struct strings lacking = {0};

    for (size_t i = 0; i < found->file_count; i++) {
        const struct binary *user = &found->files[i].link->binary;

        if (!strings_have(&user->needs, loader->name))
            continue;
        for (size_t k = 0; k < user->imports.count; k++) {
            const char *label = lacking_import(user, k, loader);

            if (label && !strings_have(&lacking, label))
                strings_add(&lacking, label);
        }
    }
    return lacking;
}

/* The program's files, and then the driver with what it brings in. */
struct process_model {
    struct loaded_file *files;
    size_t count, own_count;
};

static const struct chain *open_first(const char *name, const struct chain *user)
{
    struct places places = lookup_library(name, user);

    for (size_t i = 0; i < places.count; i++) {
        struct chain *link = must(calloc(1, sizeof *link));

        link->parent = user;
        if (!binary_open(&link->binary, places.items[i].path) &&
            binary_fits(&link->binary, &user->binary))
            return link;
    }
    return NULL;
}

static const struct chain *loaded_as(const struct process_model *model, const char *name)
{
    for (size_t i = 1; i < model->count; i++) {
        if (strcmp(model->files[i].name, name) == 0)
            return model->files[i].link;
    }
    return NULL;
}

/* A library that is loaded already serves everyone who asks for its name. */
static const struct chain *provider_of(struct process_model *model, const char *name,
                                       const struct chain *user)
{
    const struct chain *link = loaded_as(model, name);

    if (link)
        return link;
    link = open_first(name, user);
    if (link && model->count < model->own_count + MOST_OF_A_DRIVER)
        *POOL_APPEND(model->files, model->count) = (struct loaded_file){link, name};
    return link;
}

static void check_needs(struct process_model *model, const struct chain *user,
                        struct driver_outlook *outlook)
{
    const struct binary *binary = &user->binary;

    for (size_t i = 0; i < binary->needs.count; i++) {
        const char *name = binary->needs.items[i];

        if (!lookup_is_provided(name, binary) && !provider_of(model, name, user)) {
            outlook->user = binary->path;
            outlook->missing = name;
            return;
        }
    }
    for (size_t i = 0; i < binary->wanted_versions.count; i++) {
        const struct chain *provider = provider_of(model, binary->wanted_from.items[i], user);
        const char *version = binary->wanted_versions.items[i];

        if (provider && provider->binary.versions.count &&
            !strings_have(&provider->binary.versions, version)) {
            outlook->user = binary->path;
            outlook->too_old = provider->binary.path;
            outlook->version = version;
            return;
        }
    }
}

struct driver_outlook dependencies_of_driver(const struct dependencies *found, const char *library)
{
    struct process_model model = {.own_count = found->file_count};
    struct driver_outlook outlook = {0};

    for (size_t i = 0; i < found->file_count; i++)
        *POOL_APPEND(model.files, model.count) = found->files[i];

    const struct chain *loader = loaded_as(&model, dependencies_loader(found)->name);
    const struct chain *driver = provider_of(&model, library, loader);
    if (driver)
        outlook.path = driver->binary.path;
    for (size_t i = model.own_count; i < model.count && !outlook.user; i++)
        check_needs(&model, model.files[i].link, &outlook);
    return outlook;
}
