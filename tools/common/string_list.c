#include "string_list.h"

#include "pool.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

char *format_list(const char *pattern, va_list args)
{
    static char buffer[LONGEST_TEXT];
    struct text text = TEXT_IN(buffer);

    text_add_vformat(&text, pattern, args);
    return must(text_copy(text_string(&text)));
}

char *format(const char *pattern, ...)
{
    va_list args;

    va_start(args, pattern);

    char *result = format_list(pattern, args);
    va_end(args);
    return result;
}

void strings_add(struct strings *list, const char *string)
{
    if (!(list->count & (list->count - 1))) {
        const char **items = must(calloc(2 * list->count + 1, sizeof *items));

        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = string;
}

bool strings_have(const struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], string) == 0)
            return true;
    }
    return false;
}

struct strings strings_split(const char *string, const char *separators)
{
    struct strings list = {0};

    while (string) {
        size_t length = strcspn(string, separators);

        strings_add(&list, must(text_copy_bytes(string, length)));
        string = string[length] ? string + length + 1 : NULL;
    }
    return list;
}

char *strings_join(const struct strings *list, const char *separator, size_t most)
{
    static char buffer[LONGEST_TEXT];
    struct text text = TEXT_IN(buffer);

    for (size_t i = 0; i < list->count && i < most; i++)
        text_add_format(&text, "%s%s", i ? separator : "", list->items[i]);
    if (list->count > most)
        text_add_format(&text, " and %zu more", list->count - most);
    return must(text_copy(text_string(&text)));
}

const char *list_edited(const char *list, const char *name, bool is_wanted)
{
    struct strings items = {0};
    char *rest = format("%s", list);

    for (const char *item; (item = text_next_item(&rest));) {
        if (!text_equal_any_case(item, name))
            strings_add(&items, item);
    }
    if (is_wanted)
        strings_add(&items, name);
    return strings_join(&items, ", ", SIZE_MAX);
}

bool list_matches(const char *globs, const char *string)
{
    char *copy = must(text_join(globs ? globs : "", "", "")), *rest = copy;
    const char *item = text_next_item(&rest);

    while (item && !text_matches(item, string))
        item = text_next_item(&rest);
    return item != NULL;
}
