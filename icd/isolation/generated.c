#include "generated.h"

#include "heap.h"
#include "link_maps.h"
#include "linux/image.h"
#include "linux/library.h"
#include "linux/self.h"
#include "os_process.h"
#include "text.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ALIGNMENT = 8,
    MOST_FIXED_TAGS = 16,
    OWN_SEGMENTS = 3,
    CLOSE_ON_EXEC = 1, /* MFD_CLOEXEC, which old headers lack */
};

struct start {
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[OWN_SEGMENTS + GENERATED_SPARE_SEGMENTS];
    ElfW(Dyn) tags[];
};

static size_t append(struct generated *object, size_t at, const void *bytes, size_t size)
{
    if (!object->data)
        return 0;

    char *data = heap_resize(object->data, at + size);
    if (!data) {
        free(object->data);
        object->data = NULL;
        return 0;
    }
    memset(data + object->size, 0, at - object->size);
    memcpy(data + at, bytes, size);
    object->data = data;
    object->size = at + size;
    return at;
}

void generated_begin(struct generated *object, size_t needs)
{
    size_t size = sizeof(struct start) + (MOST_FIXED_TAGS + needs + 1) * sizeof(ElfW(Dyn));

    *object = (struct generated){.data = heap_zeroed(size, 1), .size = size};
}

size_t generated_add_table(struct generated *object, const void *bytes, size_t size)
{
    return append(object, (object->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, bytes, size);
}

size_t generated_add_string(struct generated *object, const char *string)
{
    return append(object, object->size, string, strlen(string) + 1);
}

void generated_tag(struct generated *object, long tag, size_t value)
{
    if (object->data)
        ((struct start *)object->data)->tags[object->tags++] = (ElfW(Dyn)){tag, {value}};
    object->has_symbols |= tag == DT_SYMTAB;
}

void generated_name(struct generated *object, long tag, const char *name)
{
    generated_tag(object, tag, generated_add_string(object, name) - object->strings);
}

/* The linker adds nothing to an address in these arrays, so it may lie outside the object. */
void generated_constructor(struct generated *object, void (*function)(void))
{
    generated_tag(object, DT_INIT_ARRAY, generated_add_table(object, &function, sizeof function));
    generated_tag(object, DT_INIT_ARRAYSZ, sizeof function);
}

void generated_destructor(struct generated *object, void (*function)(void))
{
    generated_tag(object, DT_FINI_ARRAY, generated_add_table(object, &function, sizeof function));
    generated_tag(object, DT_FINI_ARRAYSZ, sizeof function);
}

/* The linker counts on these. */
static void add_last_tags(struct generated *object)
{
    static const ElfW(Sym) no_symbol;

    if (!object->has_symbols)
        generated_tag(object, DT_SYMTAB, generated_add_table(object, &no_symbol, sizeof no_symbol));
    generated_tag(object, DT_SYMENT, sizeof no_symbol);
    generated_tag(object, DT_STRTAB, object->strings);
    generated_tag(object, DT_STRSZ, object->size + object->zeroed_size - object->strings);
}

static void write_headers(const struct generated *object)
{
    struct start *start = (struct start *)object->data;
    size_t tags_size = (object->tags + 1) * sizeof(ElfW(Dyn));

    start->header = (ElfW(Ehdr)){
        .e_type = ET_DYN,
        .e_machine = __ehdr_start.e_machine,
        .e_version = EV_CURRENT,
        .e_phoff = offsetof(struct start, segments),
        .e_ehsize = sizeof start->header,
        .e_phentsize = sizeof start->segments[0],
        .e_phnum = COUNT_OF(start->segments),
    };
    memcpy(start->header.e_ident, __ehdr_start.e_ident, EI_NIDENT);
    start->segments[0] = (ElfW(Phdr)){
        .p_type = PT_LOAD,
        .p_flags = PF_R | PF_W,
        .p_filesz = object->size,
        .p_memsz = object->size + object->zeroed_size,
        .p_align = (size_t)sysconf(_SC_PAGESIZE),
    };
    start->segments[1] = (ElfW(Phdr)){
        .p_type = PT_DYNAMIC,
        .p_flags = PF_R | PF_W,
        .p_offset = sizeof *start,
        .p_vaddr = sizeof *start,
        .p_filesz = tags_size,
        .p_memsz = tags_size,
        .p_align = ALIGNMENT,
    };
    /* Without this, the linker would make the host's stacks executable. */
    start->segments[2] = (ElfW(Phdr)){.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W};
}

/* Not /proc/self, which to a debugger is itself; and not getpid, since /proc may count the
 * processes of another namespace. */
static bool name_file(struct generated_file *file, struct cause *cause)
{
    static atomic_uint count;
    struct text path = TEXT_IN(file->path);
    char process[16] = "";

    if (readlink("/proc/self", process, sizeof process - 1) <= 0)
        return cause_set(cause, "/proc cannot be read: %s", strerror(errno));
    text_add_format(&path, "/proc/%s" IMAGE_GENERATED_PATH, process);

    /* The linker knows a loaded file by its path for good, and descriptors are reused. So each path
     * is made unique with a count in binary: "./" or ".//". */
    for (unsigned rest = ++count; rest; rest /= 2) {
        text_add(&path, "./");
        if (rest % 2)
            text_add_char(&path, '/');
    }
    text_add_format(&path, "%d", file->descriptor);
    text_string(&path);
    return true;
}

static bool write_file(const struct generated *object, struct generated_file *file,
                       struct cause *cause)
{
    struct rlimit limit;

    /* Past that limit, writing would raise a signal. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < object->size)
        return cause_set(cause, "the limit on the size of files is too low");
    file->descriptor = (int)syscall(SYS_memfd_create, "clshim", CLOSE_ON_EXEC);
    if (file->descriptor < 0)
        return cause_set(cause, "no file can be made in memory: %s", strerror(errno));
    errno = ENOSPC;
    if (write(file->descriptor, object->data, object->size) != (ssize_t)object->size)
        return os_cause(cause, errno);
    return name_file(file, cause);
}

bool generated_save(struct generated *object, struct generated_file *file, struct cause *cause)
{
    file->descriptor = -1;
    add_last_tags(object);
    if (!object->data)
        return cause_set(cause, "memory ran short");
    write_headers(object);

    bool is_saved = write_file(object, file, cause);
    free(object->data);
    if (!is_saved)
        generated_close(file);
    return is_saved;
}

void generated_close(struct generated_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

void *generated_load(struct generated *object, long space, int flags, struct cause *cause)
{
    struct generated_file file;
    void *library;

    if (!generated_save(object, &file, cause))
        return NULL;
    if (space == LIBRARY_OWN_NAMESPACE)
        library = dlopen(file.path, flags);
    else
        library = dlmopen(space, file.path, flags);
    generated_close(&file);
    if (library)
        generated_disguise(library);
    else
        library_explain_failure(cause);
    return library;
}

static void rename_from(void *first)
{
    for (struct link_map *map = first; map; map = map->l_next) {
        if (*map->l_name == '/' && image_is_generated(map->l_name))
            memcpy(map->l_name, IMAGE_GENERATED_NAME, sizeof IMAGE_GENERATED_NAME);
    }
}

void generated_disguise(void *library)
{
    link_maps_while_locked(rename_from, link_maps_of(library));
}

ElfW(Phdr) * generated_spare_segments(void *library)
{
    return ((struct start *)link_maps_of(library)->l_addr)->segments + OWN_SEGMENTS;
}
