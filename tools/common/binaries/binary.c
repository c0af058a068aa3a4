#include "binary.h"

#include <stdbool.h>
#include <stdlib.h>

const char *binary_processor(const struct binary *binary)
{
    static const struct {
        unsigned elf, pe;
        const char *name;
    } known[] = {
        {3, 0x14C, "x86"}, {62, 0x8664, "x86-64"}, {183, 0xAA64, "arm64"}, {40, 0x1C4, "arm"}};

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        unsigned machine = known[i].elf;

        if (binary->is_pe)
            machine = known[i].pe;
        if (binary->machine == machine)
            return known[i].name;
    }
    return format("machine-%u", binary->machine);
}

const char *binary_architecture(const struct binary *binary)
{
    return format("%u-bit %s", binary->bits, binary_processor(binary));
}

bool binary_fits(const struct binary *library, const struct binary *user)
{
    return library->is_pe == user->is_pe && library->bits == user->bits &&
           library->machine == user->machine;
}

bool binary_is_driver(const struct binary *binary)
{
    return !binary->is_loader && !binary->is_clshim &&
           (strings_have(&binary->exports, "clGetExtensionFunctionAddress") ||
            strings_have(&binary->exports, "clIcdGetPlatformIDsKHR") ||
            strings_have(&binary->exports, "clGetPlatformIDs"));
}
