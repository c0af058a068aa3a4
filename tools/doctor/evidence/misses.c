#include "misses.h"

#include "os_path.h"
#include "pool_array.h"
#include "text.h"

#include <errno.h>

enum {
    MOST_OF_A_KIND = 4
};

/* What the C library, compilers and drivers look for and do not need. */
static const char optional[] = "/proc/*, /sys/*, /etc/*, */locale/*, */gconv/*, *drirc*, *.conf, "
                               "*.cfg, *.config, *.h, *.gch, *.pch, *application-profile*, "
                               "/usr/lib*/gcc*, */cuda*, /opt/rh*";

static bool is_library_name(const char *path)
{
    const char *end = strstr(os_path_name(path), ".so");

    if (!end)
        return false;
    end += strlen(".so");
    return !end[strspn(end, ".0123456789")];
}

static void remember(struct attempts *attempts, const char *path)
{
    if (!map_get_name(&attempts->paths_had, path))
        map_put_name(&attempts->paths_had, path, attempts);
    if (!map_get_name(&attempts->names_had, os_path_name(path)))
        map_put_name(&attempts->names_had, os_path_name(path), attempts);
}

void misses_note(struct attempts *attempts, struct attempt attempt)
{
    if (attempt.error && attempt.error != EEXIST) {
        *POOL_APPEND(attempts->failures, attempts->failure_count) = attempt;
        return;
    }
    /* That a node exists does not say that it may be opened. */
    if (attempt.kind == ATTEMPT_LOOK && text_starts_with(attempt.subject, "/dev/"))
        return;
    if (attempt.kind == ATTEMPT_OPEN && is_library_name(attempt.subject) &&
        !map_get_name(&attempts->paths_had, attempt.subject))
        strings_add(&attempts->libraries_opened, attempt.subject);
    remember(attempts, attempt.subject);
}

static bool is_absence(const struct attempt *attempt)
{
    return attempt->error == ENOENT || attempt->error == ENOTDIR;
}

static enum miss_kind kind_of(const struct attempt *attempt)
{
    if (attempt->kind == ATTEMPT_CALL)
        return MISS_CALL;
    if (attempt->kind == ATTEMPT_ADDRESS)
        return MISS_ADDRESS;
    if (attempt->kind == ATTEMPT_CREATE)
        return MISS_CREATE;
    if (attempt->kind == ATTEMPT_RUN && is_absence(attempt))
        return MISS_PROGRAM;
    if (is_absence(attempt) && is_library_name(attempt->subject))
        return MISS_LIBRARY;
    return MISS_OPEN;
}

static bool matters(const struct attempts *attempts, const struct attempt *attempt)
{
    const char *subject = attempt->subject;

    if (!*subject || map_get_name(&attempts->paths_had, subject))
        return false;
    if (attempt->kind == ATTEMPT_CREATE || text_starts_with(subject, "/dev/"))
        return true;
    if (is_absence(attempt) && text_starts_with(subject, "/sys/"))
        return false;
    if (attempt->kind != ATTEMPT_CALL && map_get_name(&attempts->names_had, os_path_name(subject)))
        return false;
    return kind_of(attempt) != MISS_OPEN || !is_absence(attempt) ||
           !list_matches(optional, subject);
}

static struct miss miss_of(const struct attempt *attempt)
{
    struct miss miss = {kind_of(attempt), attempt->subject, attempt->error, "", attempt->barrier};

    if (miss.kind == MISS_LIBRARY || miss.kind == MISS_PROGRAM)
        miss.name = os_path_name(miss.name);
    else if (miss.kind != MISS_ADDRESS)
        miss.why = strerror(miss.error);
    return miss;
}

struct misses misses_sift(struct attempts *attempts)
{
    size_t counts[MISS_KINDS] = {0};
    struct misses misses = {0};

    for (size_t i = attempts->failure_count; i--;) {
        const struct attempt *attempt = &attempts->failures[i];
        size_t *count = &counts[kind_of(attempt)];

        /* A refusal says more than any number of files that are not there. */
        if (!matters(attempts, attempt) || (*count >= MOST_OF_A_KIND && !attempt->barrier.kind) ||
            *count >= (size_t)2 * MOST_OF_A_KIND)
            continue;
        ++*count;
        *POOL_APPEND(misses.items, misses.count) = miss_of(attempt);
        remember(attempts, attempt->subject);
    }
    return misses;
}

const struct miss *misses_first(const struct misses *misses, enum miss_kind kind)
{
    for (size_t i = 0; i < misses->count; i++) {
        if (misses->items[i].kind == kind)
            return &misses->items[i];
    }
    return NULL;
}

static bool are_alike(const struct miss *one, const struct miss *other)
{
    size_t folder = (size_t)(os_path_name(one->name) - one->name);

    if (one->kind != other->kind || one->error != other->error)
        return false;
    if (one->kind == MISS_ADDRESS)
        return true;
    if (one->kind == MISS_CREATE)
        return strncmp(one->name, other->name, folder) == 0;
    return strcmp(one->name, other->name) == 0;
}

struct misses misses_beyond(const struct misses *misses, const struct misses *usual)
{
    struct misses rest = {0};

    for (size_t i = 0; i < misses->count; i++) {
        bool is_usual = false;

        for (size_t k = 0; k < usual->count; k++)
            is_usual |= are_alike(&misses->items[i], &usual->items[k]);
        if (!is_usual)
            *POOL_APPEND(rest.items, rest.count) = misses->items[i];
    }
    return rest;
}
