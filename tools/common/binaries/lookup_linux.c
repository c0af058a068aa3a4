/* Where the dynamic linker would look on behalf of a file that is not running. */
#include "lookup.h"

#include "common/files.h"
#include "common/pool.h"
#include "linker.h"
#include "linker_defaults.h"
#include "origin.h"
#include "os_file.h"
#include "os_path.h"
#include "own_files.h"
#include "reader.h"
#include "text.h"

#include <stdlib.h>

struct lookup {
    struct places places;
    struct search_rules rules;
    const char *name;
    const char *defaults_words; /* what puts a default folder on the list */
};

/* A file of the chain, as the search wants it. */
static const struct search_user *user_of(const struct chain *chain)
{
    const struct search_user *first = NULL, **link = &first;

    for (; chain; chain = chain->parent) {
        const struct binary *binary = &chain->binary;
        struct search_user *user = must(malloc(sizeof *user));

        *user = (struct search_user){binary->path, binary->rpath, binary->runpath, NULL};
        *link = user;
        link = &user->parent;
    }
    return first;
}

static struct reason reason_for(const struct lookup *lookup, const struct search_place *place)
{
    const struct search_user *owner = place->owner;

    if (strchr(lookup->name, '/'))
        return (struct reason){PLACE_FULL_PATH, "its full path"};
    if (owner && owner->runpath)
        return (struct reason){PLACE_RPATH, format("the RUNPATH of %s", os_path_name(owner->path))};
    if (owner)
        return (struct reason){PLACE_RPATH, format("the RPATH of %s", os_path_name(owner->path))};
    if (place->step == SEARCH_VARIABLE)
        return (struct reason){PLACE_VARIABLE, "LD_LIBRARY_PATH"};
    if (place->step == SEARCH_DEFAULT)
        return (struct reason){PLACE_SYSTEM, lookup->defaults_words};

    /* That takes reading the linker's configuration, and is only shown for a loader. */
    if (origin_is_loader_name(lookup->name))
        return (struct reason){PLACE_SYSTEM, linker_why("/", place->path)};
    return (struct reason){PLACE_SYSTEM, ""};
}

static bool add_place(void *context, const struct search_place *place)
{
    struct lookup *lookup = context;

    if (os_file_kind(place->path) != OS_FILE_REGULAR)
        return false;

    const char *path = format("%s", place->path);
    if (place->is_expanded)
        path = format("%s/%s", real_path(folder_of(path)), os_path_name(path));
    places_add(&lookup->places, path, reason_for(lookup, place));
    return false;
}

/* glibc lets a preloaded library stand for any with its soname. */
static void add_preloaded(struct lookup *lookup, const char *list, const char *where,
                          const char *program)
{
    struct strings paths = strings_split(list, " :\t\n");
    struct binary binary;

    for (size_t i = 0; i < paths.count; i++) {
        const char *path = keep(search_expand(&lookup->rules, paths.items[i], program));

        if (path && strchr(path, '/') && !binary_open(&binary, path) && binary.own_name &&
            strcmp(binary.own_name, lookup->name) == 0)
            places_add(&lookup->places, path, (struct reason){PLACE_PRELOAD, where});
    }
}

/* The name of a program's dynamic linker if that is musl's, or else NULL. A library has none of its
 * own, and is taken to get this command's. */
static const char *musl_of(const struct binary *program)
{
    const char *linker = program->interpreter;

    if (!linker)
        linker = own_binary()->interpreter;
    if (!linker || !text_starts_with(os_path_name(linker), "ld-musl-"))
        return NULL;
    return os_path_name(linker);
}

static void add_folders(struct strings *folders, const char *list)
{
    struct strings entries = strings_split(list, ":\n");

    for (size_t i = 0; i < entries.count; i++) {
        if (*entries.items[i])
            strings_add(folders, entries.items[i]);
    }
}

static void follow_musl(struct lookup *lookup, const char *linker)
{
    const char *file = format("etc/%.*s.path", (int)strcspn(linker, "."), linker);
    const char *list = linker_read("/", file, &(size_t){0});
    struct strings folders = {0};

    if (!list)
        list = SEARCH_MUSL_DEFAULTS;
    add_folders(&folders, list);
    lookup->rules.is_musl = true;
    lookup->rules.defaults = (struct search_list){folders.items, folders.count};
    lookup->defaults_words = format("the dynamic linker's folders (/%s)", file);
}

/* Only this command's own linker can be asked about itself. Any other is given the usual folders.
 */
static void follow_glibc(struct lookup *lookup, const struct binary *program)
{
    static struct strings usual;

    if (!usual.count) {
        add_folders(&usual, "/lib64:/usr/lib64:/lib32:/usr/lib32:/lib:/usr/lib");

        struct strings multiarch = paths_matching("/usr/lib/*-linux-gnu*");
        for (size_t i = 0; i < multiarch.count; i++)
            strings_add(&usual, multiarch.items[i]);
    }
    lookup->rules.defaults = (struct search_list){usual.items, usual.count};
    lookup->rules.cache = linker_cache();
    lookup->defaults_words = "the system's folders";
    if (!musl_of(own_binary()) && binary_fits(program, own_binary()))
        linker_defaults_apply(&lookup->rules);
    add_preloaded(lookup, getenv("LD_PRELOAD"), "LD_PRELOAD", program->path);
    add_preloaded(lookup, linker_read("/", "etc/ld.so.preload", &(size_t){0}), "/etc/ld.so.preload",
                  program->path);
}

struct places lookup_library(const char *name, const struct chain *user)
{
    struct lookup lookup = {.name = name, .rules.library_path = getenv("LD_LIBRARY_PATH")};
    const struct binary *program = own_binary();

    if (user && user->binary.is_pe) {
        places_add_bundled(&lookup.places, name, user);
        return lookup.places;
    }
    for (const struct chain *link = user; link; link = link->parent)
        program = &link->binary;
    if (musl_of(program))
        follow_musl(&lookup, musl_of(program));
    else
        follow_glibc(&lookup, program);
    search_run(&(struct search){&lookup.rules, name, user_of(user), add_place, &lookup},
               SEARCH_ALL);
    return lookup.places;
}

bool lookup_is_provided(const char *name, const struct binary *user)
{
    if (user->is_pe)
        return list_matches("api-ms-*, kernel32.dll, msvcrt.dll", name);
    return musl_of(user) && search_musl_provides(name);
}
