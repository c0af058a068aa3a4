#include "pe_reader.h"

#include "origin.h"
#include "pe.h"

#include <string.h>

enum {
    MOST_EXPORTS = 65536, /* the format's own limit */
};

static const char *read_pe_imports(struct binary *binary, const struct pe *pe)
{
    const char *library, *name;
    size_t names = 0;

    for (size_t i = 0; (library = pe_import(pe, i)); i++) {
        if (i == BINARY_MOST_NEEDS)
            return BINARY_TOO_MANY_NEEDS;
        strings_add(&binary->needs, format("%s", library));
        for (size_t k = 0; origin_is_loader_name(library) && (name = pe_imported_name(pe, i, k));
             k++) {
            if (++names > BINARY_MOST_NAMES)
                return BINARY_TOO_MANY_NAMES;
            if (*name) {
                strings_add(&binary->imports, format("%s", name));
                strings_add(&binary->import_sources, binary->needs.items[i]);
            }
        }
    }
    return NULL;
}

const char *pe_read(struct binary *binary, const void *data, size_t size)
{
    struct pe pe;
    const char *damage = pe_open(&pe, data, size), *name;

    if (damage)
        return damage;
    binary->is_pe = true;
    binary->bits = pe.bits;
    binary->machine = pe.machine;
    for (size_t i = 0; i < MOST_EXPORTS && (name = pe_export(&pe, i)); i++) {
        if (!binary_is_api_like(name, strlen(name)))
            continue;
        if (binary->exports.count == BINARY_MOST_NAMES)
            return BINARY_TOO_MANY_NAMES;
        strings_add(&binary->exports, format("%s", name));
    }
    return read_pe_imports(binary, &pe);
}
