#include "pe.h"

#include <string.h>

enum {
    HEADER_POINTER = 0x3C,
    OPTIONAL_HEADER = 24, /* from the signature */
    MAGIC_32 = 0x10B,
    MAGIC_64 = 0x20B,
    SECTION_SIZE = 40,
    IMPORT_SIZE = 20,
    DELAYED_IMPORT_SIZE = 32,
    EXPORT_DIRECTORY = 0,
    IMPORT_DIRECTORY = 1,
    DELAYED_IMPORT_DIRECTORY = 13,
    LONGEST_NAME = 4096,
    MOST_SECTIONS = 256,
};

/* A little-endian number, or 0 if it lies outside the file. */
static uint32_t number_at(const struct pe *pe, uint64_t offset, size_t width)
{
    uint32_t value = 0;

    if (offset + width > pe->size)
        return 0;
    while (width--)
        value = value << 8 | pe->data[offset + width];
    return value;
}

static bool sections_fit(const struct pe *pe)
{
    for (size_t i = 0; i < pe->section_count; i++) {
        uint64_t section = pe->sections + i * SECTION_SIZE, size = number_at(pe, section + 16, 4);

        if (section + SECTION_SIZE > pe->size ||
            (size && number_at(pe, section + 20, 4) + size > pe->size))
            return false;
    }
    return true;
}

const char *pe_open(struct pe *pe, const void *data, size_t size)
{
    *pe = (struct pe){.data = data, .size = size};
    if (size < 2 || memcmp(data, "MZ", 2) != 0)
        return size ? "it is not a Windows program or DLL" : "the file is empty";

    uint64_t header = number_at(pe, HEADER_POINTER, 4), optional = header + OPTIONAL_HEADER;
    if (!header || optional + 2 > size)
        return "the file is cut short";

    uint32_t magic = number_at(pe, optional, 2);
    if (number_at(pe, header, 4) != ('P' | 'E' << 8) || (magic != MAGIC_32 && magic != MAGIC_64))
        return "it is not a Windows program or DLL";
    pe->machine = number_at(pe, header + 4, 2);
    pe->bits = magic == MAGIC_64 ? 64 : 32;
    pe->directories = (size_t)optional + (pe->bits == 64 ? 112 : 96);
    pe->directory_count = number_at(pe, pe->directories - 4, 4);
    pe->sections = (size_t)optional + number_at(pe, header + 20, 2);
    pe->section_count = number_at(pe, header + 6, 2);
    if (pe->section_count > MOST_SECTIONS)
        return "it has more than 256 sections";
    return pe->sections <= size && sections_fit(pe) ? NULL : "the file is cut short";
}

/* Where an address of the loaded image lies in the file; the file's size if it lies nowhere. */
static uint64_t offset_of(const struct pe *pe, uint64_t address)
{
    for (size_t i = 0; address && i < pe->section_count; i++) {
        uint64_t section = pe->sections + i * SECTION_SIZE, start = number_at(pe, section + 12, 4);

        if (address >= start && address - start < number_at(pe, section + 16, 4))
            return number_at(pe, section + 20, 4) + (address - start);
    }
    return pe->size;
}

static const char *string_at(const struct pe *pe, uint64_t address)
{
    uint64_t offset = offset_of(pe, address), room = pe->size - offset;
    const char *string = (const char *)pe->data + offset;

    if (room > LONGEST_NAME)
        room = LONGEST_NAME;
    return room && memchr(string, '\0', (size_t)room) ? string : NULL;
}

static uint64_t directory(const struct pe *pe, size_t index)
{
    return index < pe->directory_count ? number_at(pe, pe->directories + 8 * index, 4) : 0;
}

const char *pe_import(const struct pe *pe, size_t index)
{
    uint64_t entry = offset_of(pe, directory(pe, IMPORT_DIRECTORY)) + (uint64_t)index * IMPORT_SIZE;

    return string_at(pe, number_at(pe, entry + 12, 4));
}

static const char *name_in_table(const struct pe *pe, uint32_t names, size_t entry)
{
    uint64_t slot = offset_of(pe, names) + (uint64_t)entry * (pe->bits / 8);

    if (number_at(pe, slot + pe->bits / 8 - 1, 1) & 0x80)
        return "";
    if (!number_at(pe, slot, 4))
        return NULL;
    return string_at(pe, (uint64_t)number_at(pe, slot, 4) + 2);
}

const char *pe_imported_name(const struct pe *pe, size_t index, size_t entry)
{
    uint64_t import =
        offset_of(pe, directory(pe, IMPORT_DIRECTORY)) + (uint64_t)index * IMPORT_SIZE;
    uint32_t names = number_at(pe, import, 4);

    if (!names)
        names = number_at(pe, import + 16, 4);
    return name_in_table(pe, names, entry);
}

static uint64_t delayed_import(const struct pe *pe, size_t index)
{
    return offset_of(pe, directory(pe, DELAYED_IMPORT_DIRECTORY)) +
           (uint64_t)index * DELAYED_IMPORT_SIZE;
}

const char *pe_delayed_import(const struct pe *pe, size_t index)
{
    return string_at(pe, number_at(pe, delayed_import(pe, index) + 4, 4));
}

const char *pe_delayed_name(const struct pe *pe, size_t index, size_t entry)
{
    return name_in_table(pe, number_at(pe, delayed_import(pe, index) + 16, 4), entry);
}

const char *pe_export(const struct pe *pe, size_t index)
{
    uint64_t exports = offset_of(pe, directory(pe, EXPORT_DIRECTORY));

    if (index >= number_at(pe, exports + 24, 4))
        return NULL;
    return string_at(
        pe, number_at(pe, offset_of(pe, number_at(pe, exports + 32, 4)) + 4 * (uint64_t)index, 4));
}
