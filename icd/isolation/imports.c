#include "imports.h"

#include "compilers.h"
#include "elf_symbols.h"
#include "elf_versions.h"
#include "link_maps.h"
#include "linux/image.h"
#include "linux/library.h"
#include "stand_in.h"

enum {
    BUCKETS = 509,
    MOST_SYMBOLS = 16384,
    NAMES_SIZE = 1024 * 1024,
};

/* A hash table of the older kind, since that can grow. Only its first two numbers are in the file,
 * and the rest costs nothing until it is used. */
struct import_table {
    uint32_t bucket_count, chain_count;
    _Atomic uint32_t buckets[BUCKETS];
    uint32_t chains[MOST_SYMBOLS];
    ElfW(Sym) symbols[MOST_SYMBOLS];
    char names[NAMES_SIZE];
    _Atomic uint32_t last_symbol, names_used;
};

size_t imports_add_table(struct generated *object)
{
    const uint32_t counts[] = {BUCKETS, MOST_SYMBOLS};
    size_t table = generated_add_table(object, counts, sizeof counts);

    generated_tag(object, DT_HASH, table);
    generated_tag(object, DT_SYMTAB, table + offsetof(struct import_table, symbols));
    object->zeroed_size = sizeof(struct import_table);
    return table;
}

void imports_start(struct imports *imports, void *base, size_t table)
{
    imports->base = base;
    imports->start = (char *)link_maps_of(base)->l_addr;
    imports->table = (struct import_table *)(imports->start + table);
}

static ElfW(Sym) * find_entry(const struct imports *imports, const char *name)
{
    struct import_table *table = imports->table;

    for (uint32_t at = table->buckets[elf_hash(name) % BUCKETS]; at; at = table->chains[at]) {
        if (strcmp(imports->start + table->symbols[at].st_name, name) == 0)
            return &table->symbols[at];
    }
    return NULL;
}

/* The linker passes over an entry until it has a value. NULL if the table is full. */
static ElfW(Sym) * add_entry(const struct imports *imports, const char *name)
{
    struct import_table *table = imports->table;
    uint32_t size = (uint32_t)strlen(name) + 1;

    if (table->last_symbol >= MOST_SYMBOLS || table->names_used >= NAMES_SIZE)
        return NULL;

    uint32_t index = ++table->last_symbol, name_at = atomic_fetch_add(&table->names_used, size);
    if (index >= MOST_SYMBOLS || name_at + size > NAMES_SIZE)
        return NULL;
    memcpy(table->names + name_at, name, size);
    table->symbols[index] =
        (ElfW(Sym)){.st_name = (ElfW(Word))(table->names + name_at - imports->start),
                    .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE)};

    _Atomic uint32_t *bucket = &table->buckets[elf_hash(name) % BUCKETS];
    uint32_t next = *bucket;
    do {
        table->chains[index] = next;
    } while (!atomic_compare_exchange_weak(bucket, &next, index));
    return &table->symbols[index];
}

/* With no address, the name is only noted. What supplies one must stay loaded from then on, which
 * the linker sees to for a symbol that this library has looked up. */
static void publish(const struct imports *imports, const struct globals *globals, const char *name,
                    void *address)
{
    ElfW(Sym) *entry = find_entry(imports, name);

    if (!entry)
        entry = add_entry(imports, name);
    if (!entry || !address || entry->st_shndx == SHN_ABS)
        return;
    if (address == library_visible_symbol(name))
        os_global_symbol(name);
    else
        globals_keep(globals, name);
    entry->st_value = (ElfW(Addr))address;
    atomic_thread_fence(memory_order_release);
    entry->st_shndx = SHN_ABS;
}

struct preload_search {
    const void *id;
    struct elf program;
    bool is_preloaded;
};

static bool is_needed_by(const struct elf *user, const struct os_image *image)
{
    const char *name;

    for (size_t cursor = 0; (name = elf_next_name(user, ELF_NEEDED, &cursor));) {
        if (strcmp(name, image->own_name) == 0 || text_ends_with(image->file, name))
            return true;
    }
    return false;
}

/* LD_PRELOAD may have changed since, so this goes by the order of loading. Up to the C library,
 * there is only the program, what was preloaded, and what the program itself is linked against. */
static bool judge_if_it(void *context, const struct os_image *image)
{
    struct preload_search *search = context;

    if (!search->program.word) {
        image_read(image, &search->program);
        return image->id == search->id;
    }
    if (strcmp(image->own_name, "libc.so.6") == 0)
        return true;
    if (image->id != search->id)
        return false;
    search->is_preloaded = !is_needed_by(&search->program, image);
    return true;
}

bool imports_is_preloaded_hook(const void *address, const struct closure *closure)
{
    struct preload_search search = {0};
    struct os_image image;
    struct elf elf;

    if (os_is_this_library(address) || !os_image_at(address, &image))
        return false;
    search.id = image.id;
    image_visit_all(judge_if_it, &search);
    if (!search.is_preloaded)
        return false;
    image_read(&image, &elf);
    if (compiler_in(image.file, &elf) != COMPILER_NONE)
        return false;

    const struct member *namesake = NULL;
    if (closure && *image.own_name)
        namesake = closure_member(closure, image.own_name);
    return !namesake || !namesake->is_private;
}

struct supply {
    const struct imports *imports;
    const struct closure *closure;
    const struct globals *globals;
};

/* What the driver's globals offer wins over a library's own, as it would anywhere else. */
static void supply_override(const struct supply *supply, const char *name, const char *version)
{
    void *address = NULL;

    if (!version)
        address = globals_find(supply->globals, name, supply->closure);
    if (address && !os_library_symbol(supply->imports->base, name))
        publish(supply->imports, supply->globals, name, address);
}

static void supply_import(const struct supply *supply, const struct elf_symbol *symbol,
                          const char *version)
{
    const char *name = symbol->name;

    if (os_library_symbol(supply->imports->base, name))
        return;

    const struct member *definer = closure_definer(supply->closure, name, version);
    void *visible = library_visible_symbol(name), *address = NULL;
    if (!definer) {
        address = globals_find(supply->globals, name, NULL);
        if (!address)
            address = visible;
    } else if (definer->is_private) {
        if (visible && imports_is_preloaded_hook(visible, supply->closure))
            address = visible;
    } else if (!definer->in_space) {
        /* Only another shared library needs it, so it has no stand-in. */
        address = stand_in_address(definer->in_host, name, version);
    }
    if (address || (!definer && symbol->binding != ELF_WEAK))
        publish(supply->imports, supply->globals, name, address);
    else if (definer && (definer->is_private || !visible))
        supply_override(supply, name, version);
}

/* C++ emits some variables in every library that uses them, and counts on there being one. */
static void supply_merged_variable(const struct supply *supply, const char *name)
{
    const struct elf_reference wanted = elf_reference_to(name, NULL);

    for (const struct member *member = supply->closure->first; member; member = member->next) {
        if (member->in_host && elf_supplies(&member->elf, &wanted)) {
            publish(supply->imports, supply->globals, name,
                    stand_in_address(member->in_host, name, NULL));
            return;
        }
    }
}

static void supply_member(const struct supply *supply, const struct elf *elf)
{
    for (size_t i = elf_symbol_count(elf); i-- > 1;) {
        struct elf_symbol symbol = elf_symbol_at(elf, i);

        if (symbol.type == ELF_THREAD_LOCAL || !*symbol.name)
            continue;
        if (!symbol.is_defined)
            supply_import(supply, &symbol, elf_symbol_version(elf, i));
        else if (symbol.type == ELF_OBJECT && symbol.binding != ELF_GLOBAL)
            supply_merged_variable(supply, symbol.name);
        else if (supply->globals->count && elf_is_exported_function(&symbol))
            supply_override(supply, symbol.name, elf_symbol_version(elf, i));
    }
}

void imports_supply(const struct imports *imports, const struct closure *closure,
                    const struct globals *globals)
{
    const struct supply supply = {imports, closure, globals};

    for (const struct member *member = closure->first; member; member = member->next) {
        if (member->is_private && !member->in_space)
            supply_member(&supply, &member->elf);
    }
}

void imports_supply_late(const struct imports *imports, const struct globals *globals)
{
    const struct import_table *table = imports->table;

    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (uint32_t at = table->buckets[bucket]; at; at = table->chains[at]) {
            const char *name = imports->start + table->symbols[at].st_name;

            if (table->symbols[at].st_shndx != SHN_ABS)
                publish(imports, globals, name, globals_find(globals, name, NULL));
        }
    }
}
