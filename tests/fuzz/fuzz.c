#include "fuzz.h"

#include "array.h"
#include "common/binaries/reader.h"
#include "common/pool.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>
#include <wchar.h>

static void **kept;
static size_t kept_count;
static char folder[4096];

/* These stand in for the command's pool, so that it can be emptied after each input. */
void *keep(void *memory)
{
    kept = array_grow(kept, kept_count, sizeof *kept);
    return kept[kept_count++] = memory;
}

void *must(void *memory)
{
    REQUIRE(memory);
    return keep(memory);
}

void fuzz_fail(const char *condition)
{
    (void)fprintf(stderr, "This does not hold: %s\n", condition);
    abort();
}

const char *fuzz_file(const char *name, const void *data, size_t size)
{
    const char *path = format("%s/%s", folder, name);
    int file = open(path, O_WRONLY | O_CREAT, 0600);

    REQUIRE(write(file, data, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    close(file);
    return path;
}

/* By the C library's idea of UTF-8, and not our own. */
bool fuzz_is_harmless(const char *text, size_t size)
{
    mbstate_t state = {0};

    for (size_t length; size; text += length, size -= length) {
        wchar_t character = 0;

        length = mbrtowc(&character, text, size, &state);
        if (length > size || character < 0x20 || (character >= 0x7F && character < 0xA0) ||
            character == 0x202E || character > 0x10FFFF)
            return false;
    }
    return true;
}

void fuzz_hear(const struct report *record)
{
    char line[8192];
    struct text text = TEXT_IN(line);

    report_describe(record, &text);
    REQUIRE(fuzz_is_harmless(line, text.length));
}

void fuzz_binary(const char *magic, const char *data, size_t size)
{
    struct binary binary = {0};

    if (size < strlen(magic) || memcmp(data, magic, strlen(magic)) != 0 ||
        binary_read(&binary, data, size))
        return;
    REQUIRE(binary.bits == 32 || binary.bits == 64);
    REQUIRE(binary.imports.count == binary.import_sources.count);
    REQUIRE(binary.needs.count <= BINARY_MOST_NEEDS && binary.exports.count <= BINARY_MOST_NAMES);
    for (size_t i = 0; i < binary.needs.count; i++)
        REQUIRE(memmem(data, size, binary.needs.items[i], strlen(binary.needs.items[i]) + 1));
    for (size_t i = 0; i < binary.exports.count; i++)
        REQUIRE(text_starts_with(binary.exports.items[i], "cl"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!*folder) {
        REQUIRE(getenv("XDG_CONFIG_HOME") && realpath(getenv("XDG_CONFIG_HOME"), folder));
        REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
        report_listen(REPORT_DEBUG, fuzz_hear);
    }
    fuzz_one((const char *)data, size, must(text_copy_bytes((const char *)data, size)));
    while (kept_count)
        free(kept[--kept_count]);
    return 0;
}
