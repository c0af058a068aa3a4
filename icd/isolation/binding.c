#include "binding.h"

#include "array.h"
#include "compilers.h"
#include "elf_symbols.h"
#include "linux/image.h"
#include "os_path.h"
#include "other_drivers.h"

#include <dlfcn.h>

/* Two versions of a library have one family, and two names. */
struct sighting {
    uint64_t family, name;
};

struct sightings {
    struct sighting *items;
    size_t count;
};

/* What the later drivers bring. They are looked at once, for the first driver that asks. */
static struct sightings coming;
static bool has_looked_ahead;

/* The length of "libfoo" in libfoo.so.1 and in libfoo-2.so. */
static size_t stem_length(const char *name)
{
    size_t length = 0;

    for (; name[length] && name[length] != '.'; length++) {
        if (name[length] == '-' && name[length + 1] >= '0' && name[length + 1] <= '9')
            break;
    }
    return length;
}

static struct sighting sight(const char *path, enum compiler compiler)
{
    const char *name = os_path_name(path);
    struct sighting sighting = {.family = compiler, .name = text_hash(0, name, strlen(name))};

    if (compiler == COMPILER_NONE)
        sighting.family = text_hash(0, name, stem_length(name));
    return sighting;
}

/* A driver's own name does not count, since nothing binds to a driver. */
static void add_members(struct sightings *list, const struct member *member)
{
    for (; member; member = member->next) {
        if (member->is_settled)
            continue;

        enum compiler compiler = compiler_in(member->name, &member->elf);
        if (!member->file.parent && compiler == COMPILER_NONE)
            continue;

        struct sighting *items = array_grow(list->items, list->count, sizeof *items);
        if (!items)
            return;
        items[list->count++] = sight(member->name, compiler);
        list->items = items;
    }
}

/* The later drivers will get what this one loads, so that need not be read again. */
static void look_ahead(struct closure *closure, const struct candidate *candidate)
{
    size_t own_count = closure->count, count;
    const struct candidate *later = other_drivers_after(candidate, &count);

    for (size_t i = 0; i < count; i++)
        closure_add_driver(closure, later[i].library);
    closure_walk(closure);
    add_members(&coming, closure->first);
    closure_cut(closure, own_count);
    has_looked_ahead = true;
}

static bool has_other_version(const struct sightings *list, struct sighting sighting)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].family == sighting.family && list->items[i].name != sighting.name)
            return true;
    }
    return false;
}

static bool is_other_version(void *list, const struct os_image *image)
{
    const char *name = image->own_name;

    return *name && has_other_version(list, sight(name, compiler_named(name)));
}

static bool sees_two_versions(struct closure *closure, const struct candidate *candidate)
{
    struct sightings own = {0};

    add_members(&own, closure->first);
    if (!own.count)
        return false;
    if (!has_looked_ahead)
        look_ahead(closure, candidate);

    bool sees_two = image_visit_all(is_other_version, &own);
    for (size_t i = 0; i < coming.count; i++)
        sees_two |= has_other_version(&own, coming.items[i]);
    free(own.items);
    return sees_two;
}

/* A driver may have a function that nothing defines, and work as long as it never calls it. */
static bool has_all_symbols(const struct closure *closure)
{
    for (const struct member *user = closure->first; user; user = user->next) {
        if (user->in_host)
            continue;
        for (size_t i = elf_symbol_count(&user->elf); i-- > 1;) {
            struct elf_symbol symbol = elf_symbol_at(&user->elf, i);

            if (!symbol.is_defined && symbol.binding == ELF_GLOBAL &&
                !closure_supplies(closure, user, &symbol))
                return false;
        }
    }
    return true;
}

int binding_for(struct closure *closure, const struct candidate *candidate)
{
    if (!closure->lack && sees_two_versions(closure, candidate) && has_all_symbols(closure))
        return RTLD_NOW;
    return RTLD_LAZY;
}

void binding_forget(void)
{
    free(coming.items);
    coming = (struct sightings){0};
    has_looked_ahead = false;
}
