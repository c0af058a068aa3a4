#include "kernel_files.h"

#include "common/pool.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct strings kernel_file_pieces(const char *path, char separator)
{
    FILE *file = fopen(path, "re");
    struct strings pieces = {0};
    char *piece = NULL;

    if (!file)
        return pieces;
    errno = 0;
    for (size_t room = 0; getdelim(&piece, &room, separator, file) > 0;) {
        *strchrnul(piece, separator) = '\0';
        strings_add(&pieces, must(text_copy(piece)));
    }

    int error = errno;
    free(piece);
    (void)fclose(file);
    errno = error;
    return pieces;
}

const char *kernel_file_value(const char *path, const char *key)
{
    struct strings lines = kernel_file_pieces(path, '\n');

    for (size_t i = 0; i < lines.count; i++) {
        if (!text_starts_with(lines.items[i], key))
            continue;

        const char *value = lines.items[i] + strlen(key);
        value += strspn(value, " \t\"");
        return format("%.*s", (int)strcspn(value, "\""), value);
    }
    return "";
}

const char *kernel_file_of(unsigned long process, const char *name)
{
    if (!process)
        return format("/proc/self/%s", name);
    return format("/proc/%lu/%s", process, name);
}

struct strings kernel_file_status(unsigned long process, const char *key)
{
    const char *value = kernel_file_value(kernel_file_of(process, "status"), key);
    struct strings parts = strings_split(value, " \t"), words = {0};

    for (size_t i = 0; i < parts.count; i++) {
        if (*parts.items[i])
            strings_add(&words, parts.items[i]);
    }
    return words;
}
