/* Strings and lists of them, for a short-lived command. What these allocate goes to the pool. */
#pragma once

#include "compiler.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    LONGEST_TEXT = 64 * 1024 /* a result is cut there */
};

char *format(const char *pattern, ...) COMPILER_PRINTF(1, 2);
char *format_list(const char *pattern, va_list args) COMPILER_PRINTF(1, 0);

/* A zeroed list is empty. It does not copy its items. */
struct strings {
    const char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *string);
bool strings_have(const struct strings *list, const char *string);

/* Keeps empty parts. NULL gives an empty list. */
struct strings strings_split(const char *string, const char *separators);

/* Shows the first `most`, and counts the rest. */
char *strings_join(const struct strings *list, const char *separator, size_t most);

/* A comma list with `name` added or taken out. */
const char *list_edited(const char *list, const char *name, bool is_wanted);

/* Whether the string fits any glob of a comma list, which may be NULL. */
bool list_matches(const char *globs, const char *string);
