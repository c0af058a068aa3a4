#include "pe_reader.h"

#include "origin.h"
#include "pe.h"

#include <string.h>

enum {
    MOST_EXPORTS = 65536, /* the format's own limit */
};

/* A file has one table for the DLLs that are loaded with it, and one for those loaded on demand. */
struct import_table {
    const char *(*library_at)(const struct pe *pe, size_t index);
    const char *(*name_at)(const struct pe *pe, size_t index, size_t entry);
    bool is_delayed;
};

/* A DLL that goes by a loader's name, or from which nothing but OpenCL's functions are taken. */
static bool supplies_opencl(const struct pe *pe, const struct import_table *table, size_t index)
{
    const char *name;
    bool has_name = false;

    if (origin_is_loader_name(table->library_at(pe, index)))
        return true;
    for (size_t i = 0; i <= BINARY_MOST_NAMES && (name = table->name_at(pe, index, i)); i++) {
        if (*name && !binary_is_api_like(name, strlen(name)))
            return false;
        has_name |= *name != '\0';
    }
    return has_name;
}

static const char *read_imports(struct binary *binary, const struct pe *pe,
                                const struct import_table *table)
{
    const char *library, *name;
    size_t names = 0;

    for (size_t i = 0; (library = table->library_at(pe, i)); i++) {
        if (i == BINARY_MOST_NEEDS)
            return BINARY_TOO_MANY_NEEDS;

        bool is_opencl = supplies_opencl(pe, table, i);
        library = format("%s", library);
        if (is_opencl || !table->is_delayed)
            strings_add(&binary->needs, library);
        for (size_t k = 0; is_opencl && (name = table->name_at(pe, i, k)); k++) {
            if (++names > BINARY_MOST_NAMES)
                return BINARY_TOO_MANY_NAMES;
            if (*name) {
                strings_add(&binary->imports, format("%s", name));
                strings_add(&binary->import_sources, library);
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
        if (!binary_is_api_like(name, strlen(name))) {
            binary->other_exports++;
            continue;
        }
        if (binary->exports.count == BINARY_MOST_NAMES)
            return BINARY_TOO_MANY_NAMES;
        strings_add(&binary->exports, format("%s", name));
    }
    damage = read_imports(binary, &pe, &(struct import_table){pe_import, pe_imported_name, false});
    if (damage)
        return damage;
    return read_imports(binary, &pe,
                        &(struct import_table){pe_delayed_import, pe_delayed_name, true});
}
