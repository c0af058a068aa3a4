#include "destructors.h"

#include "elf_tables.h"
#include "heap.h"
#include "link_maps.h"
#include "linux/library.h"
#include "text.h"

#include <stdatomic.h>

typedef void destructor(void);

struct ending {
    struct ending *next;
    struct link_map *map; /* NULL if it is not ours to end, or has been ended */
    long space;
    char path[];
};

/* In the order of loading. */
static struct ending *first;
static atomic_bool has_begun;

static void list_libraries(void *context)
{
    struct link_maps_walk walk = {0};
    struct ending **link = &first;

    (void)context;
    while (link_maps_next(&walk)) {
        size_t size = strlen(walk.map->l_name) + 1;

        *link = heap_zeroed(1, sizeof **link + size);
        if (!*link)
            return;
        (*link)->space = walk.id;
        memcpy((*link)->path, walk.map->l_name, size);
        link = &(*link)->next;
    }
}

/* Each is opened once more, so that it stays. The linker then forgets that it has run their
 * constructors, and must not run them again for a plug-in that is opened later still. */
void destructors_put_off(void)
{
    if (atomic_exchange(&has_begun, true))
        return;
    link_maps_while_locked(list_libraries, NULL);
    for (struct ending *ending = first; ending; ending = ending->next) {
        void *library = library_if_loaded(ending->space, ending->path);

        if (!library)
            continue;
        ending->map = link_maps_of(library);
        link_maps_disarm(ending->map);
    }
}

static bool needs(const struct ending *user, const struct ending *library)
{
    const char *soname = elf_loaded_soname(library->map->l_ld, library->map->l_addr), *name;
    struct elf elf;

    elf_open_loaded(&elf, user->map->l_ld, user->map->l_addr);
    for (size_t cursor = 0; (name = elf_next_name(&elf, ELF_NEEDED, &cursor));) {
        if (strcmp(name, soname) == 0 || text_ends_with(library->path, name))
            return true;
    }
    return false;
}

static bool is_still_needed(const struct ending *library)
{
    for (const struct ending *user = first; user; user = user->next) {
        if (user->map && user != library && user->space == library->space && needs(user, library))
            return true;
    }
    return false;
}

/* The first that no other needs or, in a circle, just the first. NULL if none is left. */
static struct ending *next_to_end(void)
{
    struct ending *fallback = NULL;

    for (struct ending *ending = first; ending; ending = ending->next) {
        if (ending->map && !is_still_needed(ending))
            return ending;
        if (ending->map && !fallback)
            fallback = ending;
    }
    return fallback;
}

static void end(const struct link_map *map)
{
    destructor **array = NULL, *last = NULL;
    size_t count = 0;

    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_FINI_ARRAY)
            array = (destructor **)(map->l_addr + entry->d_un.d_ptr);
        else if (entry->d_tag == DT_FINI_ARRAYSZ)
            count = entry->d_un.d_val / sizeof *array;
        else if (entry->d_tag == DT_FINI)
            last = (destructor *)(map->l_addr + entry->d_un.d_ptr);
    }
    while (array && count)
        array[--count]();
    if (last)
        last();
}

void destructors_run(void)
{
    has_begun = true;
    for (struct ending *ending; (ending = next_to_end());) {
        const struct link_map *map = ending->map;

        ending->map = NULL;
        end(map);
    }
}
