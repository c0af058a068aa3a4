#include "hooks.h"

#include "link_maps.h"
#include "linux/image.h"
#include "linux/library.h"
#include "loading.h"
#include "mirrors.h"
#include "os_process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

/* The first two have an entry for each space, HOOKS_ENTRY_SIZE apart. */
extern const char hooks_dlopen_entries[] COMPILER_HIDDEN, hooks_dlsym_entries[] COMPILER_HIDDEN,
    hooks_iterate_entry[] COMPILER_HIDDEN;

/* Where the entries jump to. */
void *hooks_real_dlsym COMPILER_HIDDEN, *hooks_real_iterate COMPILER_HIDDEN;

static struct space *spaces[HOOKS_SPACES];
static void *program;

static int close_library(void *library)
{
    int status = dlclose(library);

    mirrors_prune();
    return status;
}

/* Another space's threads may be reading `*jump` by now. */
static void *hook(void **jump, void *real, const char *entry)
{
    if (!*jump)
        *jump = real;
    return (void *)entry;
}

void *hooks_replace(const char *name, void *real, size_t space)
{
    if (!real)
        return NULL;
    if (strcmp(name, "dlopen") == 0)
        return (void *)(hooks_dlopen_entries + space * HOOKS_ENTRY_SIZE);
    if (strcmp(name, "dlclose") == 0)
        return (void *)close_library;
    if (strcmp(name, "dlsym") == 0)
        return hook(&hooks_real_dlsym, real, hooks_dlsym_entries + space * HOOKS_ENTRY_SIZE);
    if (strcmp(name, "dl_iterate_phdr") == 0)
        return hook(&hooks_real_iterate, real, hooks_iterate_entry);
    return real;
}

void hooks_start(struct space *space)
{
    spaces[space->number] = space;
    if (!program)
        program = dlopen(NULL, RTLD_LAZY);
}

/* A call of dlopen, and what is to be done about it. */
struct opening {
    struct space *space;
    int flags;  /* without RTLD_GLOBAL */
    char *path; /* NULL if no such library was found */
    long id;    /* of the namespace that is to have it */
    bool is_prepared;
    struct loading loading;
};

/* A call that ends a function may seem to come from the host, and then counts as the driver's. */
static struct search_user caller_at(const struct space *space, const void *address)
{
    struct os_image image;
    struct elf elf;
    void *library = NULL;

    if (os_image_at(address, &image))
        library = library_if_loaded(space->id, image.file);
    if (!library)
        library = library_if_loaded(space->id, space->driver.path);
    if (!library)
        return space->driver;

    const struct link_map *map = link_maps_of(library);
    elf_open_loaded(&elf, map->l_ld, map->l_addr);
    dlclose(library);
    return (struct search_user){map->l_name, elf_name(&elf, ELF_RPATH), elf_name(&elf, ELF_RUNPATH),
                                &space->driver};
}

/* If something cannot be prepared, the linker is left to load the file in its own way. */
static COMPILER_NOINLINE void prepare(struct opening *opening, struct closure *closure,
                                      const struct globals *globals)
{
    struct cause cause;

    opening->is_prepared =
        !closure->is_short && loading_share(closure, opening->flags, &cause) &&
        loading_prepare(&opening->loading, opening->space, closure, globals, &cause);
}

static void plan(struct opening *opening, const char *name, const void *caller)
{
    struct space *space = opening->space;
    struct search_user user = caller_at(space, caller);
    struct closure closure;
    struct globals globals;

    globals_hold(&globals, &space->globals);
    loading_begin_closure(space, &closure);

    const struct member *member = closure_add_opened(&closure, name, &user);
    if (member && !member->in_space)
        sharing_settle(&closure, &space->rules, &globals);
    if (member)
        opening->path = text_copy(member->file.path);
    if (member && !member->is_private)
        opening->id = LIBRARY_OWN_NAMESPACE;
    else if (opening->path && !member->in_space && !(opening->flags & RTLD_NOLOAD))
        prepare(opening, &closure, &globals);
    closure_free(&closure);
    globals_release(&globals);
}

/* The driver gets the host's own handle of a shared library, which needs no stand-in. */
static void *carry_out(struct opening *opening, const char *name)
{
    if (opening->path)
        name = opening->path;
    if (opening->id == LIBRARY_OWN_NAMESPACE)
        return dlopen(name, opening->flags);
    if (opening->is_prepared)
        return loading_finish(&opening->loading, opening->space, name, opening->flags);
    return dlmopen(opening->id, name, opening->flags);
}

static void make_global(const struct opening *opening, void *library)
{
    struct space *space = opening->space;
    struct globals globals;

    globals_add(&space->globals, opening->id, link_maps_of(library)->l_name);
    globals_hold(&globals, &space->globals);
    imports_supply_late(&space->imports, &globals);
    globals_release(&globals);
}

/* After a failure, nothing more may call the linker, or dlerror would lose its message. */
void *hooks_open(const char *name, int flags, size_t number, const void *caller)
{
    struct space *space = spaces[number];
    struct opening opening = {.space = space, .flags = flags & ~RTLD_GLOBAL, .id = space->id};

    if (!name || !*name || !(flags & (RTLD_LAZY | RTLD_NOW)))
        return dlopen(name, flags);

    /* The real one is no point at which a thread can be cancelled. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

    struct os_errors errors = os_errors_save();
    plan(&opening, name, caller);
    os_errors_restore(errors);

    void *library = carry_out(&opening, name);
    if (library && flags & RTLD_GLOBAL)
        make_global(&opening, library);
    free(opening.path);
    pthread_setcancelstate(cancel_state, NULL);
    return library;
}

static bool is_in_reach_of(const struct space *space, const char *file, const char *name)
{
    void *library = library_if_loaded(space->id, file);

    if (!library)
        return false;

    bool is_found = os_library_symbol(library, name) != NULL;
    dlclose(library);
    return is_found;
}

static bool has_own(const struct space *space, const char *name, const void *caller)
{
    struct os_image image;

    if (os_image_at(caller, &image) && is_in_reach_of(space, image.file, name))
        return true;
    return is_in_reach_of(space, space->driver.path, name);
}

/* What the host offers comes last, since it may be the clash. rusticl finds OpenGL that way. */
static void *look_everywhere(struct space *space, const char *name, const void *caller)
{
    void *address = os_library_symbol(space->imports.base, name);
    struct globals globals;

    if (address)
        return address;

    void *visible = library_visible_symbol(name);
    if (visible && imports_is_preloaded_hook(visible, NULL))
        return visible;
    globals_hold(&globals, &space->globals);
    address = globals_find(&globals, name, NULL);
    globals_release(&globals);
    if (address || !visible || has_own(space, name, caller))
        return address;
    return visible;
}

void *hooks_look_up(void *handle, const char *name, size_t number, const void *caller)
{
    struct os_errors errors = os_errors_save();
    void *address = NULL;

    if (!name || handle == RTLD_NEXT)
        return NULL;

    /* A handle of the host's C library would lead round the hooks. */
    if (strcmp(name, "dlopen") == 0)
        address = hooks_replace(name, os_library_symbol(handle, name), number);
    else if (handle == RTLD_DEFAULT || handle == program)
        address = look_everywhere(spaces[number], name, caller);
    os_errors_restore(errors);
    return address;
}

struct host_walk {
    hooks_object_visitor *visit;
    void *context;
};

/* The mirrors are passed over, since the real function then shows those libraries themselves. */
static int visit_if_real(struct dl_phdr_info *object, size_t size, void *context)
{
    const struct host_walk *walk = context;

    if (image_is_generated(object->dlpi_name))
        return 0;
    return walk->visit(object, size, walk->context);
}

int hooks_visit_host(hooks_object_visitor *visit, void *context)
{
    return dl_iterate_phdr(visit_if_real, &(struct host_walk){visit, context});
}
