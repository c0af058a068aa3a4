#include "other_drivers.h"

#include "array.h"
#include "linux/image.h"

static const struct candidates *drivers;
static size_t programs_images;

static uint64_t hash_of(const char *name)
{
    return text_hash(0, name, strlen(name));
}

bool library_names_have(const struct library_names *names, const char *name)
{
    uint64_t hash = hash_of(name);

    for (size_t i = 0; i < names->count; i++) {
        if (names->hashes[i] == hash)
            return true;
    }
    return false;
}

static void add_name(struct library_names *names, const char *name)
{
    if (library_names_have(names, name))
        return;

    uint64_t *hashes = array_grow(names->hashes, names->count, sizeof *hashes);
    if (hashes) {
        hashes[names->count++] = hash_of(name);
        names->hashes = hashes;
    }
}

static bool count_image(void *count, const struct os_image *image)
{
    (void)image;
    ++*(size_t *)count;
    return false;
}

void other_drivers_expect(const struct candidates *list)
{
    drivers = list;
    programs_images = 0;
    if (list)
        image_visit_all(count_image, &programs_images);
}

struct image_walk {
    struct library_names *names;
    size_t count;
};

static bool add_if_drivers(void *context, const struct os_image *image)
{
    struct image_walk *walk = context;

    if (++walk->count > programs_images && *image->own_name)
        add_name(walk->names, image->own_name);
    return false;
}

void other_drivers_add_loaded(struct library_names *names)
{
    if (drivers)
        image_visit_all(add_if_drivers, &(struct image_walk){.names = names});
}

const struct candidate *other_drivers_after(const struct candidate *candidate, size_t *count)
{
    *count = 0;
    for (size_t i = 0; drivers && i < drivers->count; i++) {
        if (&drivers->items[i] == candidate)
            *count = drivers->count - i - 1;
    }
    return candidate + 1;
}

void other_drivers_add_coming(struct library_names *names, const struct candidate *candidate)
{
    struct closure closure = {0};
    size_t count;
    const struct candidate *later = other_drivers_after(candidate, &count);

    for (size_t i = 0; i < count; i++) {
        if (later[i].wish == WISH_AUTO || later[i].wish == WISH_NEVER)
            closure_add_driver(&closure, later[i].library);
    }
    closure_walk(&closure);
    for (const struct member *member = closure.first; member; member = member->next) {
        if (!member->in_host)
            add_name(names, member->name);
    }
    closure_free(&closure);
}
