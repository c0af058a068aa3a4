#include "globals.h"

#include "heap.h"
#include "linux/library.h"
#include "os_image.h"

#include <dlfcn.h>

struct global {
    _Atomic(struct global *) next;
    atomic_uint opens; /* 0 once it has been seen to be unloaded */
    long space;
    char path[];
};

void globals_add(struct global_list *list, long space, const char *path)
{
    _Atomic(struct global *) *link = &list->first;
    struct global *fresh = heap_zeroed(1, sizeof *fresh + strlen(path) + 1), *known = NULL;

    if (!fresh)
        return;
    fresh->opens = 1;
    fresh->space = space;
    memcpy(fresh->path, path, strlen(path) + 1);
    while (!atomic_compare_exchange_strong(link, &known, fresh)) {
        if (known->space == space && strcmp(known->path, path) == 0) {
            known->opens++;
            free(fresh);
            return;
        }
        link = &known->next;
        known = NULL;
    }
}

void globals_hold(struct globals *globals, struct global_list *list)
{
    globals->count = 0;
    for (struct global *entry = list->first; entry; entry = entry->next) {
        unsigned opens = entry->opens;

        if (!opens || globals->count == GLOBALS_MOST)
            continue;

        void *library = library_if_loaded(entry->space, entry->path);
        if (!library) {
            /* Unless another thread has opened it again meanwhile. */
            atomic_compare_exchange_strong(&entry->opens, &opens, 0);
            continue;
        }
        globals->libraries[globals->count] = library;
        globals->entries[globals->count++] = entry;
    }
}

void globals_release(struct globals *globals)
{
    while (globals->count)
        dlclose(globals->libraries[--globals->count]);
}

static bool lies_in(const struct closure *closure, const void *address)
{
    struct os_image image;

    if (!closure || !os_image_at(address, &image))
        return false;
    for (const struct member *member = closure->first; member; member = member->next) {
        if (member_is_image(member, image.id))
            return true;
    }
    return false;
}

void *globals_find(const struct globals *globals, const char *name, const struct closure *except)
{
    void *address = NULL;

    for (size_t i = 0; i < globals->count && !address; i++)
        address = os_library_symbol(globals->libraries[i], name);
    if (address && lies_in(except, address))
        return NULL;
    return address;
}

void globals_keep(const struct globals *globals, const char *name)
{
    for (size_t i = 0; i < globals->count; i++) {
        if (os_library_symbol(globals->libraries[i], name)) {
            library_if_loaded(globals->entries[i]->space, globals->entries[i]->path);
            return;
        }
    }
}
