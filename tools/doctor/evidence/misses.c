#include "misses.h"

#include "common/files.h"
#include "common/pool.h"
#include "map.h"
#include "os_library.h"
#include "os_path.h"
#include "probe/helper.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MOST_OF_A_KIND = 4,
    MOST_RETRIED = 8,
};

/* What the C library, compilers and drivers look for and do not need. */
static const char optional[] = "/proc/*, /sys/*, /etc/*, */locale/*, */gconv/*, *drirc*, *.conf, "
                               "*.cfg, *.config, *.h, *.gch, *.pch, *application-profile*, "
                               "/usr/lib*/gcc*, */cuda*, /opt/rh*";

struct failure {
    struct attempt attempt;
    struct failure *earlier;
};

static struct failure *latest;
static struct map paths_had, names_had;
static struct strings libraries_opened;

static bool is_library_name(const char *path)
{
    const char *end = strstr(os_path_name(path), ".so");

    return end && !end[strlen(".so") + strspn(end + strlen(".so"), ".0123456789")];
}

static void remember(struct map *set, const char *name)
{
    if (!map_get_name(set, name))
        map_put_name(set, name, set);
}

void misses_note(struct attempt attempt)
{
    if (attempt.error && attempt.error != EEXIST) {
        struct failure *failure = must(malloc(sizeof *failure));

        *failure = (struct failure){attempt, latest};
        latest = failure;
        return;
    }
    if (attempt.kind == ATTEMPT_OPEN && !map_get_name(&paths_had, attempt.path) &&
        is_library_name(attempt.path))
        strings_add(&libraries_opened, attempt.path);
    remember(&paths_had, attempt.path);
    remember(&names_had, os_path_name(attempt.path));
}

static bool is_absence(const struct attempt *attempt)
{
    return attempt->error == ENOENT || attempt->error == ENOTDIR;
}

static enum probe_miss kind_of(const struct attempt *attempt)
{
    if (attempt->kind == ATTEMPT_CREATE)
        return PROBE_MISS_CREATE;
    if (attempt->kind == ATTEMPT_RUN && is_absence(attempt))
        return PROBE_MISS_PROGRAM;
    if (is_absence(attempt) && is_library_name(attempt->path))
        return PROBE_MISS_LIBRARY;
    return PROBE_MISS_OPEN;
}

static bool matters(const struct attempt *attempt)
{
    if (!*attempt->path || map_get_name(&paths_had, attempt->path))
        return false;
    if (attempt->kind == ATTEMPT_CREATE)
        return true;
    if (map_get_name(&names_had, os_path_name(attempt->path)))
        return false;
    return kind_of(attempt) != PROBE_MISS_OPEN || !is_absence(attempt) ||
           !list_matches(optional, attempt->path);
}

static void tell(enum probe_miss kind, const char *name, const char *why)
{
    helper_tell((struct probe_message){.kind = PROBE_MISS, .number = kind, .fields = {name, why}});
}

/* A library that was opened and did not stay may have failed to load. Only trying it says why. */
static void tell_unloadable(const struct strings *mapped)
{
    for (size_t i = 0, tried = 0; i < libraries_opened.count && tried < MOST_RETRIED; i++) {
        const char *path = libraries_opened.items[i];
        enum os_load_fault fault = OS_LOAD_OTHER;
        struct cause cause;

        if (!mapped->count || strings_have(mapped, real_path(path)))
            continue;
        tried++;
        if (os_library_open(path, &fault, &cause))
            continue;
        if (fault == OS_LOAD_DEPENDENCY_MISSING)
            tell(PROBE_MISS_UNLOADABLE, path,
                 format("it needs %s, which was not found", cause.text));
        else if (fault != OS_LOAD_WRONG_ARCHITECTURE)
            tell(PROBE_MISS_UNLOADABLE, path, cause.text);
        if (fault != OS_LOAD_WRONG_ARCHITECTURE)
            return;
    }
}

void misses_tell(const struct strings *mapped)
{
    size_t counts[PROBE_MISS_KINDS] = {0};

    for (const struct failure *failure = latest; failure; failure = failure->earlier) {
        const struct attempt *attempt = &failure->attempt;
        enum probe_miss kind = kind_of(attempt);
        bool is_search = kind == PROBE_MISS_LIBRARY || kind == PROBE_MISS_PROGRAM;

        if (!matters(attempt) || counts[kind]++ >= MOST_OF_A_KIND)
            continue;
        tell(kind, is_search ? os_path_name(attempt->path) : attempt->path,
             is_search ? "" : strerror(attempt->error));
        remember(&paths_had, attempt->path);
        remember(&names_had, os_path_name(attempt->path));
    }
    tell_unloadable(mapped);
}
