#include "stand_in.h"

#include "elf_symbols.h"
#include "elf_versions.h"
#include "link_maps.h"
#include "linux/image.h"
#include "linux/library.h"
#include "text.h"

#include <dlfcn.h>

static void do_nothing(void)
{
}

static void *own_address(void *library, const char *name, const char *version)
{
    if (!version)
        return os_library_symbol(library, name);

    void *address = dlvsym(library, name, version);
    if (!address)
        dlerror();
    return address;
}

/* A definition in another version belongs to another library, and only has the same name. */
static bool is_other_version(const void *address, const char *name, const char *version)
{
    struct os_image image;
    struct elf elf;

    if (!version || !os_image_at(address, &image))
        return false;
    image_read(&image, &elf);
    return elf_defines(&elf, name, NULL) && !elf_defines(&elf, name, version);
}

/* Looking a symbol up on this library's behalf makes the linker keep whatever defines it. */
void *stand_in_address(void *library, const char *name, const char *version)
{
    void *visible = library_visible_symbol(name), *own = own_address(library, name, version);

    if (!visible || visible == own || visible == os_library_symbol(library, name) ||
        is_other_version(visible, name, version))
        return own;
    os_global_symbol(name);
    return visible;
}

static void *address_of(const struct stand_in *request, const char *name, const char *version)
{
    if (!request->soname)
        return own_address(request->library, name, version);

    /* The linker calls this for each C library that it loads. The host's has been through it. */
    if (request->hook && strcmp(name, "__libc_early_init") == 0)
        return (void *)do_nothing;

    /* These choose a namespace by their return address, so no wrapper may come between. */
    if (request->hook && text_starts_with(name, "dl"))
        return request->hook(name, os_library_symbol(request->library, name), request->space);
    return stand_in_address(request->library, name, version);
}

/* A thread-local variable keeps its offset. Looking it up settles where the host keeps it. */
static void redirect(const struct stand_in *request, const struct elf *elf, size_t index,
                     ElfW(Sym) * symbol)
{
    const char *name = elf_symbol_at(elf, index).name;
    unsigned type = ELF64_ST_TYPE(symbol->st_info), binding = ELF64_ST_BIND(symbol->st_info);
    void *address = NULL;

    if (symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS)
        address = address_of(request, name, elf_symbol_version(elf, index));
    if (!address) {
        *symbol = (ElfW(Sym)){0};
        return;
    }
    if (type == STT_GNU_IFUNC)
        type = STT_FUNC;
    if (binding != STB_WEAK)
        binding = STB_GLOBAL;
    symbol->st_info = ELF64_ST_INFO(binding, type);
    if (type != STT_TLS) {
        symbol->st_value = (ElfW(Addr))address;
        symbol->st_shndx = SHN_ABS;
    }
}

static size_t copy_table(struct generated *object, long tag, size_t table, size_t size)
{
    size_t at = generated_add_table(object, (const void *)table, size);

    generated_tag(object, tag, at);
    return at;
}

static void copy_symbols(const struct stand_in *request, const struct elf *elf, size_t count,
                         struct generated *object)
{
    size_t symbols =
        copy_table(object, DT_SYMTAB, elf->tables[ELF_SYMBOLS], count * sizeof(ElfW(Sym)));

    if (elf->tables[ELF_GNU_HASH])
        copy_table(object, DT_GNU_HASH, elf->tables[ELF_GNU_HASH], elf_hash_size(elf));
    else
        copy_table(object, DT_HASH, elf->tables[ELF_HASH], elf_hash_size(elf));
    for (size_t i = 1; object->data && i < count; i++)
        redirect(request, elf, i, (ElfW(Sym) *)(object->data + symbols) + i);
}

static void copy_definitions(const struct elf *elf, struct generated *object)
{
    struct elf_version version = {0};
    struct definition {
        ElfW(Verdef) version;
        ElfW(Verdaux) label;
        uint32_t padding;
    };
    size_t last = 0;

    while (elf_next_defined_version(elf, &version)) {
        const struct definition definition = {
            .version = {.vd_version = VER_DEF_CURRENT,
                        .vd_flags = ((const ElfW(Verdef) *)version.entry)->vd_flags,
                        .vd_ndx = (ElfW(Half))version.number,
                        .vd_cnt = 1,
                        .vd_hash = elf_hash(version.name),
                        .vd_aux = offsetof(struct definition, label)},
            .label.vda_name = (ElfW(Word))((uintptr_t)version.name - elf->tables[ELF_STRINGS]),
        };
        size_t at = generated_add_table(object, &definition, sizeof definition);

        if (!last)
            generated_tag(object, DT_VERDEF, at);
        else if (object->data)
            ((ElfW(Verdef) *)(object->data + last))->vd_next = (ElfW(Word))(at - last);
        last = at;
    }
}

/* A library without versions may serve one that asks for some, as conda's libtinfo does LLVM. The
 * linker aborts at that unless the library has a table of versions all the same, and it reads that
 * only if some version is defined or needed. So this needs one, weakly. */
static void add_empty_versions(size_t count, struct generated *object)
{
    const ElfW(Half) none[4] = {VER_NDX_GLOBAL, VER_NDX_GLOBAL, VER_NDX_GLOBAL, VER_NDX_GLOBAL};
    ElfW(Word) name = (ElfW(Word))(generated_add_string(object, "libc.so.6") - object->strings);
    const struct {
        ElfW(Verneed) library;
        ElfW(Vernaux) version;
    } need = {
        {.vn_version = VER_NEED_CURRENT,
         .vn_cnt = 1,
         .vn_file = name,
         .vn_aux = sizeof need.library},
        {.vna_flags = VER_FLG_WEAK, .vna_other = 2, .vna_name = name},
    };

    generated_tag(object, DT_NEEDED, name);
    generated_tag(object, DT_VERNEED, generated_add_table(object, &need, sizeof need));
    generated_tag(object, DT_VERSYM, generated_add_table(object, none, sizeof none));
    for (size_t done = COUNT_OF(none); done < count; done += COUNT_OF(none))
        generated_add_table(object, none, sizeof none);
}

static size_t strings_size(const struct link_map *map)
{
    const ElfW(Dyn) *entry = map->l_ld;

    while (entry->d_tag != DT_NULL && entry->d_tag != DT_STRSZ)
        entry++;
    return entry->d_un.d_val;
}

void stand_in_write(const struct stand_in *request, struct generated *object)
{
    const struct link_map *map = link_maps_of(request->library);
    const char *name;
    struct elf elf;

    elf_open_loaded(&elf, map->l_ld, map->l_addr);
    generated_begin(object, 1);

    size_t count = elf_symbol_count(&elf);
    if (count)
        copy_symbols(request, &elf, count, object);
    object->strings =
        generated_add_table(object, (const void *)elf.tables[ELF_STRINGS], strings_size(map));
    if (elf.tables[ELF_DEFINED_VERSIONS] && elf.tables[ELF_SYMBOL_VERSIONS]) {
        copy_table(object, DT_VERSYM, elf.tables[ELF_SYMBOL_VERSIONS], count * sizeof(ElfW(Half)));
        copy_definitions(&elf, object);
    } else {
        add_empty_versions(count, object);
    }
    if (request->soname)
        generated_name(object, DT_SONAME, request->soname);

    /* The linker's own symbols are visible through the C library. */
    for (size_t at = 0; request->hook && (name = elf_next_name(&elf, ELF_NEEDED, &at));) {
        if (text_starts_with(name, "ld-linux"))
            generated_name(object, DT_NEEDED, name);
    }
}
