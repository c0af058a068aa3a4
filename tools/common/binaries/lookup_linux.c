/* Where the dynamic linker looks for a library. */
#include "lookup.h"

#include "common/files.h"
#include "linker.h"
#include "linker_defaults.h"
#include "origin.h"
#include "os_path.h"
#include "own_files.h"
#include "reader.h"
#include "text.h"

#include <stdlib.h>

#define HWCAPS "/glibc-hwcaps/"

struct lookup {
    struct places places;
    const char *name;
    const struct binary *program; /* NULL if there is none */
    const char *musl;             /* the name of its dynamic linker, if that is musl's */
    bool is_native;               /* the linker is this command's own, whose habits are known */
};

static const char *replaced(const char *folder, const char *token, const char *value)
{
    const char *forms[] = {format("${%s}", token), format("$%s", token)};

    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *at = strstr(folder, forms[i]);

        if (at)
            folder = format("%.*s%s%s", (int)(at - folder), folder, value, at + strlen(forms[i]));
    }
    return folder;
}

static const char *expanded(const struct lookup *lookup, const char *folder,
                            const struct binary *origin)
{
    if (!strchr(folder, '$'))
        return folder;
    if (lookup->is_native) {
        folder = replaced(folder, "LIB", habits_of_linker()->lib);
        folder = replaced(folder, "PLATFORM", habits_of_linker()->platform);
    }
    return origin ? real_path(replaced(folder, "ORIGIN", folder_of(origin->path))) : folder;
}

/* For glibc an empty entry is the current folder; musl passes it over. */
static void add_folders(struct lookup *lookup, const char *list, const char *separators,
                        const struct binary *origin, struct reason why)
{
    struct strings folders = strings_split(list && *list ? list : NULL, separators);
    struct strings subfolders = {(const char *[]){""}, 1};

    if (folders.count && lookup->is_native)
        subfolders = habits_of_linker()->subfolders;
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = expanded(lookup, *folders.items[i] ? folders.items[i] : ".", origin);

        for (size_t k = 0; k < subfolders.count && (*folders.items[i] || !lookup->musl); k++)
            places_add_in(&lookup->places, format("%s%s", folder, subfolders.items[k]),
                          lookup->name, false, why);
    }
}

/* Of the cache's copies for kinds of processor, those that suit this one come first, best first. */
static void add_cached(struct lookup *lookup)
{
    struct strings paths = linker_find("/", lookup->name), kinds = {(const char *[]){""}, 1};

    for (size_t i = 0; i < paths.count && lookup->is_native; i++) {
        if (strstr(paths.items[i], HWCAPS))
            kinds = habits_of_linker()->subfolders;
    }
    for (size_t k = 0; k < kinds.count; k++) {
        for (size_t i = 0; i < paths.count; i++) {
            const char *path = paths.items[i];
            bool is_its_turn =
                strstr(path, HWCAPS)
                    ? *kinds.items[k] && text_ends_with(folder_of(path), kinds.items[k])
                    : !*kinds.items[k];
            const char *why = origin_is_loader_name(lookup->name) ? linker_why("/", path) : "";

            if (is_its_turn)
                places_add(&lookup->places, path, (struct reason){PLACE_SYSTEM, why});
        }
    }
}

static void add_defaults(struct lookup *lookup)
{
    const struct reason why = {PLACE_SYSTEM, "the system's folders"};
    struct strings folders = lookup->is_native ? habits_of_linker()->defaults : (struct strings){0};

    if (!folders.count) {
        folders = paths_matching("/usr/lib/*-linux-gnu*");
        add_folders(lookup, "/lib64:/usr/lib64:/lib32:/usr/lib32:/lib:/usr/lib", ":", NULL, why);
    }
    for (size_t i = 0; i < folders.count; i++)
        places_add_in(&lookup->places, folders.items[i], lookup->name, false, why);
}

/* glibc lets a preloaded library stand for any with its soname. */
static void add_preloaded(struct lookup *lookup, const char *list, const char *where)
{
    struct strings paths = strings_split(list, " :\t\n");
    struct binary binary;

    for (size_t i = 0; i < paths.count; i++) {
        const char *path = expanded(lookup, paths.items[i], lookup->program);

        if (strchr(path, '/') && !binary_open(&binary, path) && binary.own_name &&
            strcmp(binary.own_name, lookup->name) == 0)
            places_add(&lookup->places, path, (struct reason){PLACE_PRELOAD, where});
    }
}

static void add_own_path(struct lookup *lookup, const struct binary *binary)
{
    const char *kind = binary->runpath ? "RUNPATH" : "RPATH";
    struct reason why = {PLACE_RPATH, format("the %s of %s", kind, os_path_name(binary->path))};

    add_folders(lookup, binary->runpath ? binary->runpath : binary->rpath, ":", binary, why);
}

/* A RUNPATH serves its own file alone, and puts that file's RPATH and those above it out of use. */
static void search_as_glibc(struct lookup *lookup, const struct chain *user)
{
    add_preloaded(lookup, getenv("LD_PRELOAD"), "LD_PRELOAD");
    add_preloaded(lookup, linker_read("/", "etc/ld.so.preload", &(size_t){0}),
                  "/etc/ld.so.preload");
    for (const struct chain *link = user; link && !user->binary.runpath; link = link->parent) {
        if (!link->binary.runpath)
            add_own_path(lookup, &link->binary);
    }
    add_folders(lookup, getenv("LD_LIBRARY_PATH"), ":;", lookup->program,
                (struct reason){PLACE_VARIABLE, "LD_LIBRARY_PATH"});
    if (user && user->binary.runpath)
        add_own_path(lookup, &user->binary);
    add_cached(lookup);
    add_defaults(lookup);
}

static void search_as_musl(struct lookup *lookup, const struct chain *user)
{
    const char *file = format("etc/%.*s.path", (int)strcspn(lookup->musl, "."), lookup->musl);
    const char *folders = linker_read("/", file, &(size_t){0});

    add_folders(lookup, getenv("LD_LIBRARY_PATH"), ":\n", NULL,
                (struct reason){PLACE_VARIABLE, "LD_LIBRARY_PATH"});
    for (const struct chain *link = user; link; link = link->parent)
        add_own_path(lookup, &link->binary);
    add_folders(lookup, folders ? folders : "/lib:/usr/local/lib:/usr/lib", ":\n", NULL,
                (struct reason){PLACE_SYSTEM, format("the dynamic linker's folders (/%s)", file)});
}

/* A library has no dynamic linker of its own, and is taken to get this command's. */
static const char *musl_of(const struct binary *program)
{
    const char *linker =
        program && program->interpreter ? program->interpreter : own_binary()->interpreter;

    return linker && text_starts_with(os_path_name(linker), "ld-musl-") ? os_path_name(linker)
                                                                        : NULL;
}

struct places lookup_library(const char *name, const struct chain *user)
{
    struct lookup lookup = {.name = name};

    for (const struct chain *link = user; link; link = link->parent)
        lookup.program = &link->binary;
    lookup.musl = musl_of(lookup.program);
    lookup.is_native = !lookup.musl && !musl_of(NULL) &&
                       (!lookup.program || binary_fits(lookup.program, own_binary()));
    if (user && user->binary.is_pe)
        places_add_bundled(&lookup.places, name, user);
    else if (strchr(name, '/'))
        places_add(&lookup.places, expanded(&lookup, name, user ? &user->binary : NULL),
                   (struct reason){PLACE_FULL_PATH, "its full path"});
    else if (lookup.musl)
        search_as_musl(&lookup, user);
    else
        search_as_glibc(&lookup, user);
    return lookup.places;
}

/* musl's dynamic linker is its whole C library. */
bool lookup_is_provided(const char *name, const struct binary *user)
{
    if (user->is_pe)
        return list_matches("api-ms-*, kernel32.dll, msvcrt.dll", name);
    return musl_of(user) &&
           list_matches("libc.*, libm.*, libdl.*, librt.*, libpthread.*, libutil.*", name);
}
