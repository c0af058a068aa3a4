#include "copies.h"

#include "heap.h"
#include "map.h"
#include "os_path.h"

/* One file that is registered twice is no second copy, and is listed once in any case. */
static void compare(struct candidate *extra, const struct candidate *own)
{
    char *one = candidate_real_file(extra);
    char *other = candidate_real_file(own);

    if (one && other && !os_paths_equal(one, other))
        extra->first_copy = other;
    else
        free(other);
    free(one);
}

static bool has_both_kinds(const struct candidates *list)
{
    size_t extras = 0;

    for (size_t i = 0; i < list->count; i++)
        extras += list->items[i].is_extra;
    return extras && extras < list->count;
}

void copies_mark(struct candidates *list)
{
    struct map owns = {0};

    if (!has_both_kinds(list))
        return;

    char **names = heap_zeroed(list->count, sizeof *names);
    if (!names)
        return;
    for (size_t i = 0; i < list->count; i++) {
        names[i] = os_library_own_name(list->items[i].library);
        if (names[i] && !list->items[i].is_extra && !map_get_name(&owns, names[i]))
            map_put_name(&owns, names[i], &list->items[i]);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (!names[i] || !list->items[i].is_extra)
            continue;

        const struct candidate *own = map_get_name(&owns, names[i]);
        if (own)
            compare(&list->items[i], own);
    }
    map_clear(&owns);
    for (size_t i = 0; i < list->count; i++)
        free(names[i]);
    free(names);
}
