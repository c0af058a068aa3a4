#include "foresight.h"

#include "compilers.h"
#include "elf_symbols.h"
#include "linux/image.h"
#include "linux/library.h"
#include "origin.h"
#include "os_path.h"

#include <dlfcn.h>
#include <stdlib.h>

enum {
    MOST_COPIES = 16
};

struct namesake_search {
    const char *soname;
    char *reason;
};

static bool note_namesake(void *context, const struct os_image *image)
{
    struct namesake_search *search = context;

    if (strcmp(image->own_name, search->soname) != 0)
        return false;
    search->reason = text_join("another file with its soname is loaded, ", image->file, "");
    return true;
}

char *foresight_namesake(const struct closure *closure)
{
    struct namesake_search search = {.soname = elf_name(&closure->first->elf, ELF_SONAME)};

    /* Mali's driver and clvk go by the loader's name, and work beside it. */
    if (search.soname && *search.soname && !origin_is_loader_name(search.soname))
        image_visit_all(note_namesake, &search);
    return search.reason;
}

struct copies {
    enum compiler compiler;
    char *files[MOST_COPIES];
    size_t count;
};

static bool note_copy(void *context, const struct os_image *image)
{
    struct copies *copies = context;

    if (compiler_named(image->file) == copies->compiler)
        copies->files[copies->count++] = text_copy(image->file);
    return copies->count == MOST_COPIES;
}

/* The image that a new library's reference to `symbol` would bind to. */
static bool find_visible(const char *symbol, struct os_image *image)
{
    void *address = library_visible_symbol(symbol);

    return address && os_image_at(address, image);
}

/* One that was opened locally, as by another driver, binds nothing. */
static bool is_visible(const struct os_image *image)
{
    struct os_image holder;
    struct elf elf;

    image_read(image, &elf);

    const char *function = elf_some_function(&elf);
    return function && find_visible(function, &holder) && holder.id == image->id;
}

/* By the driver's own choice of file, since the program's may only have the same name. */
static bool is_drivers_own(const struct closure *closure, void *library)
{
    struct closure own = {.is_apart = true};
    bool is_own = false;

    if (closure_add_driver(&own, closure->driver))
        closure_walk(&own);
    for (struct member *member = own.first; member; member = member->next) {
        if (member->in_host != library)
            continue;
        is_own = !closure_replace(&own, member, CLOSURE_OWN) ||
                 library_is_file(library, member->file.path);
    }
    closure_free(&own);
    return is_own;
}

static char *words_for(const struct member *own, const char *other)
{
    char *start =
        text_join("it brings ", os_path_name(own->file.path), ", and would bind to the one in ");
    char *words = NULL;

    if (start)
        words = text_join(start, other, "");
    free(start);
    return words;
}

/* `file` names a loaded compiler. */
static char *compare(const struct closure *closure, const struct member *own, const char *file,
                     bool is_known_visible)
{
    void *library = library_if_loaded(LIBRARY_OWN_NAMESPACE, file);
    struct os_image image;
    char *reason = NULL;

    if (!library)
        return NULL;
    if (os_image_of(library, &image) && (is_known_visible || is_visible(&image)) &&
        !is_drivers_own(closure, library))
        reason = words_for(own, file);
    dlclose(library);
    return reason;
}

static char *compare_all(const struct closure *closure, const struct member *own,
                         enum compiler compiler)
{
    struct copies copies = {.compiler = compiler};
    struct os_image image;
    char *reason = NULL;

    image_visit_all(note_copy, &copies);
    for (size_t i = 0; i < copies.count; i++) {
        if (!reason && copies.files[i])
            reason = compare(closure, own, copies.files[i], false);
        free(copies.files[i]);
    }
    if (reason || !find_visible(compiler_function(compiler), &image))
        return reason;
    if (image.is_program)
        return words_for(own, "the program");
    return compare(closure, own, image.file, true);
}

char *foresight_compiler(const struct closure *closure)
{
    char *reason = NULL;

    for (enum compiler compiler = 0; compiler < COMPILER_NONE && !reason; compiler++) {
        const struct member *own = closure->first;

        while (own && (own->is_settled || !compiler_is_in(compiler, own->name, &own->elf)))
            own = own->next;
        if (own)
            reason = compare_all(closure, own, compiler);
    }
    return reason;
}
