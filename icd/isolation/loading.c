#include "loading.h"

#include "destructors.h"
#include "link_maps.h"
#include "linux/library.h"
#include "mirrors.h"
#include "stand_in.h"

#include <dlfcn.h>
#include <stdlib.h>

#define BINDING_FLAGS (RTLD_LAZY | RTLD_NOW | RTLD_DEEPBIND)

void loading_begin_closure(const struct space *space, struct closure *closure)
{
    *closure = (struct closure){.space = space->id, .driver = space->driver.path, .is_apart = true};
    if (space->rules.share)
        selection_parse(&closure->share, space->rules.share);
}

static bool add_folder(void *object, const struct search_place *place)
{
    /* It takes the place of the last one's final NUL. */
    ((struct generated *)object)->size--;
    generated_add_string(object, place->path);
    ((struct generated *)object)->size--;
    generated_add_string(object, ":");
    return false;
}

/* What the shared members open by name inherits the RPATH of the file that needs them. */
static void pass_on_rpath(struct generated *object, struct closure *closure)
{
    if (!closure->first)
        return;

    const struct search_user *file = &closure->first->file;
    if (!file->rpath || file->runpath)
        return;

    size_t list = generated_add_string(object, "");
    search_run(&(struct search){&closure->process.rules, "", file, add_folder, object},
               SEARCH_OWN_PATH);
    if (!object->data || !object->data[list])
        return;

    /* An empty entry would mean the current folder. */
    object->data[object->size - 2] = '\0';
    generated_tag(object, DT_RPATH, list);
}

static bool is_new_to_share(const struct member *member)
{
    return !member->is_private && !member->in_space;
}

/* The object that needs them stands in the host where the driver would. So its destructor runs
 * after the program's, and before theirs. */
bool loading_share(struct closure *closure, int flags, struct cause *cause)
{
    struct generated object;
    bool is_wanted = !closure->space;

    generated_begin(&object, closure->count);
    for (const struct member *member = closure->first; member; member = member->next) {
        if (!is_new_to_share(member))
            continue;
        generated_name(&object, DT_NEEDED, member->file.path);
        is_wanted |= !member->in_host || sharing_is_needed_privately(closure, member);
    }
    if (!is_wanted) {
        free(object.data);
        return true;
    }
    pass_on_rpath(&object, closure);
    generated_destructor(&object, destructors_run);
    if (!generated_load(&object, LIBRARY_OWN_NAMESPACE, flags & BINDING_FLAGS, cause))
        return false;
    for (struct member *member = closure->first; member; member = member->next) {
        if (!is_new_to_share(member) || member->in_host)
            continue;

        char *path = text_copy(member->file.path);
        bool is_loaded = path && member_take_from_host(member, path);
        free(path);
        if (!is_loaded)
            return cause_set(cause, "%s did not load", member->name);
    }
    return true;
}

/* The member's own handle is closed with it, so the stand-in is opened twice. */
static bool add_stand_in(const struct space *space, struct member *member, struct cause *cause)
{
    struct generated object;

    member->in_space = library_if_loaded(space->id, member->name);
    if (member->in_space)
        return true;
    stand_in_write(&(struct stand_in){.library = member->in_host, .soname = member->name}, &object);
    if (!generated_load(&object, space->id, RTLD_LAZY, cause))
        return false;
    member->in_space = library_if_loaded(space->id, member->name);
    return member->in_space || cause_set(cause, "the stand-in for %s did not load", member->name);
}

/* Another thread may have loaded a stand-in, and not yet have shared its thread-local data. */
static bool add_stand_ins(const struct space *space, struct closure *closure, struct cause *cause)
{
    for (struct member *member = closure->first; member; member = member->next) {
        if (is_new_to_share(member) && sharing_is_needed_privately(closure, member) &&
            !add_stand_in(space, member, cause))
            return false;
        if (member->in_space && member->in_host)
            link_maps_share_thread_data(member->in_space, member->in_host);
    }
    return true;
}

/* Constructors run from the last library that is needed to the first. A library may throw from its
 * own, so the mirrors are made by one that comes after them all. */
bool loading_prepare(struct loading *loading, const struct space *space, struct closure *closure,
                     const struct globals *globals, struct cause *cause)
{
    struct generated object;

    if (!add_stand_ins(space, closure, cause))
        return false;
    imports_supply(&space->imports, closure, globals);
    generated_begin(&object, 0);
    generated_constructor(&object, mirrors_update);
    if (!generated_save(&object, &loading->first, cause))
        return false;
    generated_begin(&object, closure->count + 1);
    for (const struct member *member = closure->first; member; member = member->next) {
        if (member->is_private)
            generated_name(&object, DT_NEEDED, member->file.path);
    }
    generated_name(&object, DT_NEEDED, loading->first.path);
    if (generated_save(&object, &loading->root, cause))
        return true;
    generated_close(&loading->first);
    return false;
}

/* With the root closed, the library is held by its handle alone, and dlclose unloads it. */
void *loading_finish(struct loading *loading, const struct space *space, const char *path,
                     int flags)
{
    void *root = dlmopen(space->id, loading->root.path, flags & BINDING_FLAGS);

    generated_close(&loading->root);
    generated_close(&loading->first);
    if (!root)
        return NULL;
    generated_disguise(root);

    void *library = dlmopen(space->id, path, flags | RTLD_NOLOAD);
    if (library)
        dlclose(root);
    return library;
}
