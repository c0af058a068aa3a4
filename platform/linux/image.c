/* Which loaded ELF image an address belongs to. */
#include "image.h"

#include "os_memory.h"
#include "self.h"
#include "text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <sys/auxv.h>

struct search {
    uintptr_t address;
    struct os_image *image;
};

static atomic_bool has_other_namespaces;

void image_expect_namespaces(void)
{
    has_other_namespaces = true;
}

bool image_is_generated(const char *file)
{
    if (text_starts_with(file, "/proc/"))
        return strstr(file, IMAGE_GENERATED_PATH) != NULL;
    return strcmp(file, IMAGE_GENERATED_NAME) == 0;
}

static const ElfW(Phdr) * segment_at(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return segment;
    }
    return NULL;
}

void image_read(const struct os_image *image, struct elf *elf)
{
    elf_open_loaded(elf, image->id, image->base);
}

const char *image_need(const struct os_image *image, size_t index)
{
    struct elf elf;
    size_t cursor = 0;

    image_read(image, &elf);
    while (index--)
        elf_next_name(&elf, ELF_NEEDED, &cursor);
    return elf_next_name(&elf, ELF_NEEDED, &cursor);
}

static int describe(struct dl_phdr_info *object, size_t size, void *context)
{
    const struct search *search = context;
    const ElfW(Phdr) *segment = segment_at(object, search->address);
    const ElfW(Dyn) *dynamic = NULL;
    uintptr_t headers = 0;

    (void)size;
    if (!segment || (has_other_namespaces && image_is_generated(object->dlpi_name)))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;

        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            dynamic = (const ElfW(Dyn) *)start;
        else if (object->dlpi_phdr[i].p_type == PT_PHDR)
            headers = start;
    }

    *search->image = (struct os_image){
        .id = dynamic,
        .file = object->dlpi_name,
        .base = object->dlpi_addr,
        .own_name = elf_loaded_soname(dynamic, object->dlpi_addr),
        .is_program = headers == getauxval(AT_PHDR),
        .part_is_code = (segment->p_flags & PF_X) != 0,
        .part_start = object->dlpi_addr + segment->p_vaddr,
        .part_end = object->dlpi_addr + segment->p_vaddr + segment->p_memsz,
    };
    return 1;
}

struct walk {
    image_visitor *visit;
    void *context;
};

static int visit_object(struct dl_phdr_info *object, size_t size, void *context)
{
    const struct walk *walk = context;
    struct os_image image;

    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        struct search search = {object->dlpi_addr + object->dlpi_phdr[i].p_vaddr, &image};

        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC && describe(object, size, &search))
            return walk->visit(walk->context, &image);
    }
    return 0;
}

bool image_visit_all(image_visitor *visit, void *context)
{
    return dl_iterate_phdr(visit_object, &(struct walk){visit, context}) != 0;
}

#ifdef __GLIBC__
/* For an image of which only its start and its link map are known. */
static enum os_answer describe_from(const ElfW(Ehdr) * header, const struct link_map *map,
                                    struct search *search)
{
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > getauxval(AT_PAGESZ))
        return OS_UNKNOWN;

    struct dl_phdr_info object = {
        .dlpi_addr = map->l_addr,
        .dlpi_name = map->l_name,
        .dlpi_phdr = (const ElfW(Phdr) *)((const char *)header + header->e_phoff),
        .dlpi_phnum = header->e_phnum,
    };
    if (describe(&object, sizeof object, search))
        return OS_YES;
    return OS_NO;
}

/* dl_iterate_phdr keeps to its caller's link namespace. This does not, but is slow. */
static bool search_other_namespaces(struct search *search)
{
    void *map;
    Dl_info info;

    return has_other_namespaces && dladdr1((void *)search->address, &info, &map, RTLD_DL_LINKMAP) &&
           describe_from(info.dli_fbase, map, search) == OS_YES;
}
#else
static bool search_other_namespaces(struct search *search)
{
    (void)search;
    return false;
}
#endif

/* dl_iterate_phdr visits every image, which makes start-up quadratic in the number of drivers, and
 * takes a lock that a forked child may inherit. glibc 2.35 has a lock-free index. It is looked up
 * at run time so that the library also loads on older systems. */
#ifdef __GLIBC__
/* The start of glibc's struct dl_find_object, which the headers of an older one lack. */
struct found_object {
    unsigned long long flags;
    void *map_start, *map_end;
    struct link_map *link_map;
    unsigned long long rest[16];
};

static enum os_answer search_index(struct search *search)
{
    static _Atomic(void *) function;
    static atomic_bool looked_up;
    struct found_object found;

    if (!looked_up) {
        function = dlsym(RTLD_DEFAULT, "_dl_find_object");
        if (!function)
            dlerror();
        looked_up = true;
    }

    int (*find)(void *, struct found_object *) = atomic_load(&function);
    if (!find)
        return OS_UNKNOWN;
    if (find((void *)search->address, &found) != 0)
        return OS_NO;
    return describe_from(found.map_start, found.link_map, search);
}
#else
static enum os_answer search_index(struct search *search)
{
    (void)search;
    return OS_UNKNOWN;
}
#endif

bool os_image_at(const void *address, struct os_image *image)
{
    struct search search = {(uintptr_t)address, image};
    enum os_answer answer = search_index(&search);

    if (answer != OS_UNKNOWN)
        return answer == OS_YES;
    return dl_iterate_phdr(describe, &search) != 0 || search_other_namespaces(&search);
}

bool os_image_of(struct os_library *library, struct os_image *image)
{
    struct link_map *map;

    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && os_image_at(map->l_ld, image);
}

char *os_image_path(const struct os_image *image)
{
    if (!image->file)
        return text_copy("");
    return text_copy(image->file);
}

/* In a shared object, the address of an imported function is that function's own. */
const void *os_import_behind(const void *code)
{
    (void)code;
    return NULL;
}

bool os_is_this_library(const void *address)
{
    return (uintptr_t)address >= (uintptr_t)&__ehdr_start && (uintptr_t)address < (uintptr_t)_end;
}

const char *os_symbol_at(const void *address)
{
    Dl_info info;

    if (!dladdr(address, &info) || info.dli_saddr != address)
        return NULL;
    return info.dli_sname;
}
