#include "text.h"

#include "platform.h"
#include "unicode.h"

#include <stdio.h>
#include <stdlib.h>

void text_add_vformat(struct text *text, const char *format, va_list args)
{
    size_t room = text->capacity - text->length;
    int wanted = vsnprintf(text->data + text->length, room + 1, format, args);

    if (wanted > 0)
        text->length += (size_t)wanted < room ? (size_t)wanted : room;
}

void text_add_format(struct text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    text_add_vformat(text, format, args);
    va_end(args);
}

void text_add_escaped(struct text *text, const char *string)
{
    for (size_t left = strlen(string); left;) {
        uint32_t character;
        size_t size = unicode_decode(string, left, &character);

        if (size && !unicode_is_control(character)) {
            text_add_bytes(text, string, size);
        } else {
            text_add_format(text, "\\x%02x", (unsigned char)*string);
            size = 1;
        }
        string += size;
        left -= size;
    }
}

char *text_copy_bytes(const char *bytes, size_t count)
{
    char *copy = malloc(count + 1);

    if (copy) {
        memcpy(copy, bytes, count);
        copy[count] = '\0';
    }
    return copy;
}

char *text_copy(const char *string)
{
    return text_copy_bytes(string, strlen(string));
}

char *text_join(const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third);
    struct text text = {malloc(size + 1), 0, size};

    if (!text.data)
        return NULL;
    text_add(&text, first);
    text_add(&text, second);
    text_add(&text, third);
    text_string(&text);
    return text.data;
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);

    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

bool text_equal_any_case(const char *one, const char *other)
{
    for (; text_lower(*one) == text_lower(*other); one++, other++) {
        if (!*one)
            return true;
    }
    return false;
}

bool text_matches(const char *pattern, const char *string)
{
    const char *after_star = NULL, *retry = NULL;

    while (*string) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = string;
        } else if (*pattern == '?' || text_lower(*pattern) == text_lower(*string)) {
            pattern++;
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

char *text_next_item(char **list)
{
    char *item = *list + strspn(*list, ", \t"), *end = item + strcspn(item, ",");

    *list = end + (*end != '\0');
    while (end > item && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return *item ? item : NULL;
}

uint64_t text_hash(uint64_t hash, const void *bytes, size_t count)
{
    hash ^= 0xCBF29CE484222325U;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

const char *text_file_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, PLATFORM_FOLDER_SEPARATORS));)
        path = separator + 1;
    return path;
}
