/* PE files. */
#include "fuzz.h"

void fuzz_one(const char *data, size_t size, const char *text)
{
    (void)text;
    fuzz_binary("MZ", data, size);
}
