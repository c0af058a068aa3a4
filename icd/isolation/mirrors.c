#include "mirrors.h"

#include "generated.h"
#include "heap.h"
#include "link_maps.h"
#include "linux/elf_file.h"
#include "linux/library.h"
#include "text.h"

#include <dlfcn.h>

/* One is never unloaded, but is used again. An unwinder keeps pointers into its headers, so it
 * shows one library for as long as that is loaded. */
struct mirror {
    struct mirror *next;
    ElfW(Addr) base;
    ElfW(Phdr) * segments;
    uint64_t shown; /* which library, or 0 */
};

/* The linker's lock on its lists guards these too. */
static struct mirror *first;

/* A record's address alone may be used again for the next library. */
static uint64_t identity_of(const struct link_map *map)
{
    return text_hash((uintptr_t)map->l_ld, map->l_name, strlen(map->l_name)) | 1;
}

static void blank_if_unloaded(struct mirror *mirror)
{
    struct link_maps_walk walk = {0};

    while (link_maps_next(&walk)) {
        if (identity_of(walk.map) == mirror->shown)
            return;
    }
    memset(mirror->segments, 0, GENERATED_SPARE_SEGMENTS * sizeof *mirror->segments);
    mirror->shown = 0;
}

static void blank_unloaded(void *context)
{
    (void)context;
    for (struct mirror *mirror = first; mirror; mirror = mirror->next) {
        if (mirror->shown)
            blank_if_unloaded(mirror);
    }
}

void mirrors_prune(void)
{
    link_maps_while_locked(blank_unloaded, NULL);
}

struct showing {
    const struct link_map *map;
    const ElfW(Phdr) * segments;
    size_t count;
    struct mirror *mirror;
    bool is_new;
};

static struct mirror *showing_of(uint64_t identity)
{
    struct mirror *mirror = first;

    while (mirror && mirror->shown != identity)
        mirror = mirror->next;
    return mirror;
}

static void find_mirror(void *context)
{
    struct showing *showing = context;

    showing->mirror = showing_of(identity_of(showing->map));
    showing->is_new = !showing->mirror;
    if (showing->is_new)
        showing->mirror = showing_of(0);
}

static void add_mirror(void *context)
{
    struct mirror *mirror = context;

    mirror->next = first;
    first = mirror;
}

static struct mirror *make_mirror(void)
{
    struct mirror *mirror = heap_zeroed(1, sizeof *mirror);
    struct generated object;
    struct cause cause;

    if (!mirror)
        return NULL;
    generated_begin(&object, 0);

    void *library = generated_load(&object, LIBRARY_OWN_NAMESPACE, RTLD_LAZY, &cause);
    if (!library) {
        free(mirror);
        return NULL;
    }
    mirror->base = link_maps_of(library)->l_addr;
    mirror->segments = generated_spare_segments(library);
    link_maps_while_locked(add_mirror, mirror);
    return mirror;
}

static void copy_segments(void *context)
{
    const struct showing *showing = context;
    const ElfW(Phdr) *segments = showing->segments;
    struct mirror *mirror = showing->mirror;
    size_t count = 0;

    for (size_t i = 0; i < showing->count && count < GENERATED_SPARE_SEGMENTS; i++) {
        if (segments[i].p_type != PT_LOAD && segments[i].p_type != PT_GNU_EH_FRAME)
            continue;
        mirror->segments[count] = segments[i];
        mirror->segments[count++].p_vaddr += showing->map->l_addr - mirror->base;
    }
    mirror->shown = identity_of(showing->map);
}

/* The headers come from the file, since patchelf may have moved them to where they are hard to
 * find in memory. The linker has only just read it. */
static void show(const struct link_map *map)
{
    struct showing showing = {.map = map};
    struct elf elf;

    link_maps_while_locked(find_mirror, &showing);
    if (!showing.is_new)
        return;
    if (!showing.mirror)
        showing.mirror = make_mirror();
    if (!showing.mirror || !elf_file_open(&elf, map->l_name))
        return;
    showing.segments = (const ElfW(Phdr) *)(elf.start + elf.segments);
    showing.count = elf.segment_count;
    link_maps_while_locked(copy_segments, &showing);
    elf_file_close(&elf);
}

void mirrors_update(void)
{
    struct link_maps_walk walk = {0};

    mirrors_prune();
    while (link_maps_next(&walk))
        show(walk.map);
}
