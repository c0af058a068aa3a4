#include "reader.h"

#include "common/system.h"
#include "elf_reader.h"
#include "origin.h"
#include "pe_reader.h"
#include "text.h"

#include <stdlib.h>

enum {
    LARGEST_FILE = 2000 * 1024 * 1024
};

static void find_maker(struct binary *binary, const char *data, size_t size)
{
    static const char *const signs[][2] = {
        {ORIGIN_OWN_MAKER, "clshim"},      {"OCL Icd", "ocl-icd"},
        {"Wine builtin DLL", "Wine's"},    {"NVIDIA Corporation", "NVIDIA's"},
        {"Khronos", "the Khronos loader"}, {"/etc/OpenCL/vendors", "a vendor's loader"},
    };

    binary->maker = "of unknown make";
    binary->is_loader = binary->exports.count && size <= ORIGIN_LARGEST_LOADER &&
                        text_holds(data, size, "/OpenCL/vendors");
    for (size_t i = 0;
         binary->exports.count && size <= ORIGIN_LARGEST_LOADER && i < COUNT_OF(signs); i++) {
        if (text_holds(data, size, signs[i][0])) {
            binary->maker = signs[i][1];
            binary->is_clshim = i == 0;
            return;
        }
    }
}

const char *binary_read(struct binary *binary, const char *data, size_t size)
{
    const char *damage = "it is neither an ELF file nor a Windows program or DLL";

    if (size >= 4 && memcmp(data, "\177ELF", 4) == 0)
        damage = elf_read(binary, (const unsigned char *)data, size);
    else if (size >= 2 && memcmp(data, "MZ", 2) == 0)
        damage = pe_read(binary, data, size);
    else if (size >= 2 && memcmp(data, "#!", 2) == 0)
        damage = "it is a script; give the program or extension that uses OpenCL";
    find_maker(binary, data, size);
    return damage;
}

const char *binary_open(struct binary *binary, const char *path)
{
    struct cause cause;
    size_t size;
    const char *data = system_map(path, LARGEST_FILE, &size, &cause);

    *binary = (struct binary){.path = path};
    if (!data)
        return format("%s", cause.text);

    const char *damage = binary_read(binary, data, size);
    system_unmap(data, size);
    return damage;
}
