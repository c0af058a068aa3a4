/* The first object of a namespace plays the part of its program: what it defines or needs is
 * visible to everything there. It holds the table of imports.h, and needs the stand-ins for the C
 * library and the unwinder. */
#include "space.h"

#include "destructors.h"
#include "heap.h"
#include "hooks.h"
#include "link_maps.h"
#include "linux/image.h"
#include "linux/library.h"
#include "loading.h"
#include "os_process.h"
#include "stand_in.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

enum {
    MOST_BASE_PARTS = 3
};

struct base_parts {
    struct generated_file files[MOST_BASE_PARTS];
    size_t count;
};

static size_t spaces_used;

/* 236 for glibc 2.36. */
static unsigned long glibc_version(void)
{
    char *rest;
    unsigned long major = strtoul(gnu_get_libc_version(), &rest, 10);

    return major * 100 + strtoul(rest + (*rest != '\0'), NULL, 10);
}

bool space_is_possible(struct cause *cause)
{
    /* Earlier ones add a file's address even to an absolute symbol. */
    if (glibc_version() < 228)
        return cause_set(cause, "that takes glibc 2.28 or later");
    if (os_privilege() != OS_ORDINARY)
        return cause_set(cause, "the program runs with raised privileges");
    if (spaces_used == HOOKS_SPACES)
        return cause_set(cause, "no link namespace is left");
    return true;
}

static bool add_part(struct base_parts *parts, const struct stand_in *request, struct cause *cause)
{
    struct generated object;

    stand_in_write(request, &object);
    if (!generated_save(&object, &parts->files[parts->count], cause))
        return false;
    parts->count++;
    return true;
}

/* glibc ends and cancels threads with the host's unwinder, which cannot pass a frame on to another.
 * So the driver throws with that one too, even if it needs a newer libgcc_s for something else. */
static bool add_unwinder(struct base_parts *parts, struct cause *cause)
{
    void *unwinder = dlopen("libgcc_s.so.1", RTLD_LAZY);

    if (unwinder)
        return add_part(parts, &(struct stand_in){.library = unwinder}, cause);
    dlerror();
    return true;
}

static bool add_hooked(struct base_parts *parts, const char *soname, struct cause *cause)
{
    const struct stand_in request = {dlopen(soname, RTLD_LAZY), soname, hooks_replace, spaces_used};

    if (!request.library)
        return library_explain_failure(cause);
    return add_part(parts, &request, cause);
}

/* Before glibc 2.34, dlopen has a library of its own. */
static bool add_base_parts(struct base_parts *parts, struct cause *cause)
{
    if (!add_unwinder(parts, cause) || !add_hooked(parts, "libc.so.6", cause))
        return false;
    return glibc_version() >= 234 || add_hooked(parts, "libdl.so.2", cause);
}

static void *load_base(struct space *space, struct cause *cause)
{
    struct base_parts parts = {0};
    struct generated object;
    void *base = NULL;

    if (add_base_parts(&parts, cause)) {
        generated_begin(&object, parts.count);
        for (size_t i = 0; i < parts.count; i++)
            generated_name(&object, DT_NEEDED, parts.files[i].path);
        generated_destructor(&object, destructors_put_off);

        size_t table = imports_add_table(&object);
        base = generated_load(&object, LM_ID_NEWLM, RTLD_NOW, cause);
        if (base)
            imports_start(&space->imports, base, table);
    }
    while (parts.count)
        generated_close(&parts.files[--parts.count]);
    return base;
}

/* Nothing has run in the space yet, so a glibc that reads stand-ins otherwise does no harm. */
static bool behaves(void *base, struct cause *cause)
{
    const char *name = "gnu_get_libc_version";

    return os_library_symbol(base, name) == os_global_symbol(name) ||
           cause_set(cause, "this glibc does not take absolute symbols as they are");
}

/* The closure is freed before any of the driver's code runs. */
static void *load_private_members(struct space *space, struct closure *closure,
                                  const struct globals *globals, struct cause *cause)
{
    struct loading loading;

    if (!loading_prepare(&loading, space, closure, globals, cause))
        return NULL;
    closure_free(closure);

    void *library = loading_finish(&loading, space, space->driver.path, RTLD_LAZY);
    if (!library)
        library_explain_failure(cause);
    return library;
}

static void *load_in_new_namespace(struct space *space, struct closure *closure,
                                   const struct globals *globals, struct cause *cause)
{
    void *base = load_base(space, cause), *library = NULL;

    if (!base)
        return NULL;
    dlinfo(base, RTLD_DI_LMID, &space->id);
    link_maps_set_base(space->number, base);
    hooks_start(space);
    if (behaves(base, cause))
        library = load_private_members(space, closure, globals, cause);
    if (library)
        return library;
    closure_free(closure);
    link_maps_set_base(space->number, NULL);
    link_maps_close_namespace(base);
    return NULL;
}

static void *load(struct space *space, struct cause *cause)
{
    static const struct globals none;
    struct closure closure;
    void *library = NULL;

    loading_begin_closure(space, &closure);
    if (closure_add_driver(&closure, space->driver.path)) {
        const struct search_user *file = &closure.first->file;

        if (file->rpath && !file->runpath)
            space->driver.rpath = text_copy(file->rpath);
        sharing_settle(&closure, &space->rules, &none);
        if (!closure.is_short && loading_share(&closure, RTLD_LAZY, cause))
            library = load_in_new_namespace(space, &closure, &none, cause);
    } else {
        cause_set(cause, "its file cannot be found or read");
    }
    closure_free(&closure);
    return library;
}

struct os_library *space_load_driver(const char *path, const struct sharing_rules *rules,
                                     struct cause *cause)
{
    struct space *space = heap_zeroed(1, sizeof *space + strlen(path) + 1);

    cause_set(cause, "memory ran short");
    if (!space)
        return NULL;
    space->number = spaces_used;
    space->rules = *rules;
    space->driver.path = memcpy(space + 1, path, strlen(path) + 1);
    image_expect_namespaces();

    void *library = load(space, cause);
    if (library) {
        spaces_used++;
        return library;
    }
    free((char *)space->driver.rpath);
    free(space);
    return NULL;
}
