/* The version that a platform reports. */
#include "version.h"
#include "fuzz.h"

#include <regex.h>

void fuzz_one(const char *data, size_t size, const char *text)
{
    static regex_t pattern;
    regmatch_t parts[3];
    int version = version_parse(text);

    (void)data, (void)size;
    if (!pattern.re_nsub)
        REQUIRE(regcomp(&pattern, "^OpenCL +([1-9])\\.([0-9]+)", REG_EXTENDED) == 0);
    if (regexec(&pattern, text, COUNT_OF(parts), parts, 0) != 0) {
        REQUIRE(version == 0);
        return;
    }
    REQUIRE(version / 100 == text[parts[1].rm_so] - '0');
    REQUIRE(version % 100 ==
            10 * (parts[2].rm_eo - parts[2].rm_so > 1 ? 9 : text[parts[2].rm_so] - '0'));
}
