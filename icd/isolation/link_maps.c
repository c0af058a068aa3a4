#include "link_maps.h"

#include "compiler.h"
#include "hook_entries.h"
#include "linux/image.h"
#include "os_path.h"
#include "text.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum {
    PUBLIC_WORDS = 5,
    TAG_WORDS = 48,   /* the pointers to the common tags lie within these */
    MOST_WORDS = 256, /* of a whole record */
};

static struct base {
    struct link_map *map;
    Lmid_t id;
} bases[HOOKS_SPACES];

struct link_map *link_maps_of(void *library)
{
    struct link_map *map = NULL;

    dlinfo(library, RTLD_DI_LINKMAP, &map);
    return map;
}

struct locked_call {
    void (*function)(void *context);
    void *context;
};

static int call_once(struct dl_phdr_info *object, size_t size, void *context)
{
    const struct locked_call *call = context;

    (void)object;
    (void)size;
    call->function(call->context);
    return 1;
}

/* One lock guards the lists of all namespaces, and dl_iterate_phdr holds it. */
void link_maps_while_locked(void (*function)(void *context), void *context)
{
    dl_iterate_phdr(call_once, &(struct locked_call){function, context});
}

struct base_change {
    size_t space;
    struct base base;
};

static void change_base(void *context)
{
    const struct base_change *change = context;

    bases[change->space] = change->base;
}

void link_maps_set_base(size_t space, void *base)
{
    struct base_change change = {.space = space};

    if (base) {
        change.base.map = link_maps_of(base);
        dlinfo(base, RTLD_DI_LMID, &change.base.id);
    }
    link_maps_while_locked(change_base, &change);
}

/* Each namespace also lists the linker itself. */
static bool is_private(const struct link_map *map)
{
    return map->l_ld && !text_starts_with(os_path_name(map->l_name), "ld-linux") &&
           !image_is_generated(map->l_name);
}

bool link_maps_next(struct link_maps_walk *walk)
{
    do {
        if (walk->map)
            walk->map = walk->map->l_next;
        for (; !walk->map && walk->space < HOOKS_SPACES; walk->space++) {
            walk->map = bases[walk->space].map;
            walk->id = bases[walk->space].id;
        }
    } while (walk->map && !is_private(walk->map));
    return walk->map != NULL;
}

/* After its public fields, a record points to each dynamic entry, or has NULL for one that is
 * absent. */
void link_maps_disarm(struct link_map *map)
{
    const void **words = (const void **)map;

    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        bool is_constructor = entry->d_tag == DT_INIT || entry->d_tag == DT_INIT_ARRAY;
        bool is_destructor = entry->d_tag == DT_FINI || entry->d_tag == DT_FINI_ARRAY;

        for (size_t i = PUBLIC_WORDS; (is_constructor || is_destructor) && i < TAG_WORDS; i++) {
            if (words[i] == entry)
                words[i] = NULL;
        }
    }
}

/* From the last, since a stand-in is held by a handle of its own, which is its record. */
void link_maps_close_namespace(void *base)
{
    struct link_map *first = link_maps_of(base), *map = first;

    link_maps_disarm(first);
    while (map->l_next)
        map = map->l_next;
    while (map != first) {
        struct link_map *previous = map->l_prev;

        /* One that the base needs was never opened, and the linker refuses to close it. */
        if (dlclose(map) != 0)
            dlerror();
        map = previous;
    }
    dlclose(base);
}

/* Which word of a record numbers the library's thread-local data. Given a record in which each word
 * holds its own index, dlinfo tells. 0 if it does not. */
static COMPILER_NOINLINE size_t find_module_word(void)
{
    size_t words[MOST_WORDS], index = 0;

    for (size_t i = 0; i < MOST_WORDS; i++)
        words[i] = i;
    if (dlinfo(words, RTLD_DI_TLS_MODID, &index) != 0 || index >= MOST_WORDS)
        return 0;
    return index;
}

/* The linker binds such a variable to the number of its library's data or, in the word before, to
 * that data's fixed offset. The stand-in has no data of its own, so nothing else reads them. */
void link_maps_share_thread_data(void *stand_in, void *library)
{
    static atomic_size_t module_word;
    size_t module = 0;

    if (dlinfo(library, RTLD_DI_TLS_MODID, &module) != 0 || !module)
        return;
    if (!module_word)
        module_word = find_module_word();

    size_t *to = (size_t *)link_maps_of(stand_in), at = module_word;
    const size_t *from = (const size_t *)link_maps_of(library);
    if (at && from[at] == module && to[at] != module) {
        to[at - 1] = from[at - 1];
        to[at] = module;
    }
}
