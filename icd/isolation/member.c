#include "member.h"

#include "elf_symbols.h"
#include "elf_versions.h"
#include "heap.h"
#include "linux/elf_file.h"
#include "linux/image.h"
#include "linux/library.h"
#include "os_path.h"
#include "text.h"

#include <dlfcn.h>
#include <link.h>

struct member *member_new(const char *name, const struct search_user *user)
{
    struct member *member = heap_zeroed(1, sizeof *member + strlen(name) + 1);

    if (member) {
        memcpy(member->name, name, strlen(name) + 1);
        member->file.parent = user;
    }
    return member;
}

static void release(struct member *member)
{
    elf_file_close(&member->elf);
    free((char *)member->file.path);
    if (member->in_host)
        dlclose(member->in_host);
    if (member->in_space)
        dlclose(member->in_space);
    member->in_host = member->in_space = NULL;
}

void member_free(struct member *member)
{
    release(member);
    free(member);
}

/* Takes ownership of `path`. */
static void take(struct member *member, char *path, const struct elf *elf)
{
    release(member);
    member->elf = *elf;
    member->file.path = path;
    member->file.rpath = elf_name(elf, ELF_RPATH);
    member->file.runpath = elf_name(elf, ELF_RUNPATH);
    member->is_walked = member->is_checked = false;
}

bool member_take_file(struct member *member, const char *path, struct elf *elf)
{
    char *absolute = library_absolute_path(path);

    if (absolute)
        take(member, absolute, elf);
    else
        elf_file_close(elf);
    return absolute != NULL;
}

/* `library` may be NULL, and is closed on failure. Its file may be gone, so it is read in memory.
 */
static bool take_loaded(struct member *member, void *library)
{
    struct link_map *map;
    struct elf elf;
    char *path = NULL;

    if (!library)
        return false;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0)
        path = text_copy(map->l_name);
    if (!path) {
        dlclose(library);
        return false;
    }
    elf_open_loaded(&elf, map->l_ld, map->l_addr);
    take(member, path, &elf);
    return true;
}

struct name_search {
    const char *name;
    char *file;
};

static bool note_if_named(void *context, const struct os_image *image)
{
    struct name_search *search = context;
    const char *name = image->own_name;

    if (!*name && image->file)
        name = os_path_name(image->file);
    if (strcmp(name, search->name) != 0)
        return false;
    search->file = text_copy(image->file);
    return true;
}

/* Asked for a bare name that it has not loaded, the linker would search all its folders. */
bool member_take_from_host(struct member *member, const char *name)
{
    struct name_search search = {.name = name};
    void *library = NULL;

    if (strchr(name, '/'))
        library = library_if_loaded(LIBRARY_OWN_NAMESPACE, name);
    else if (image_visit_all(note_if_named, &search) && search.file)
        library = library_if_loaded(LIBRARY_OWN_NAMESPACE, search.file);
    free(search.file);
    if (!take_loaded(member, library))
        return false;
    member->in_host = library;
    return true;
}

bool member_take_from_space(struct member *member, long space, const char *name)
{
    void *library = library_if_loaded(space, name);

    if (!take_loaded(member, library))
        return false;
    member->is_private = !image_is_generated(member->file.path);
    member->is_settled = !member->is_private;
    if (!member->is_private)
        member_take_from_host(member, name);
    member->in_space = library;
    return true;
}

bool member_is_loaded(const struct member *member)
{
    return member->in_host || member->in_space;
}

bool member_is_image(const struct member *member, const void *id)
{
    return member_is_loaded(member) && member->elf.dynamic == (uintptr_t)id;
}

/* Each part defines glibc's versions, or uses its private ones. */
static bool is_part_of_glibc(const struct elf *elf)
{
    struct elf_version defined = {0}, needed = {0};

    while (elf_next_defined_version(elf, &defined)) {
        if (text_starts_with(defined.name, "GLIBC_"))
            return true;
    }
    while (elf_next_needed_version(elf, &needed)) {
        if (strcmp(needed.name, "GLIBC_PRIVATE") == 0)
            return true;
    }
    return false;
}

bool member_is_unique(const struct member *member)
{
    if (is_part_of_glibc(&member->elf))
        return true;
    if (!member->in_host)
        return false;
    return os_is_this_library((const void *)member->elf.dynamic) ||
           elf_defines(&member->elf, "malloc", NULL) ||
           elf_defines(&member->elf, "__sanitizer_print_stack_trace", NULL);
}
