#include "directives.h"

#include "text.h"

#define BLANKS " \t\r\n\f\v"

bool span_is(struct span span, const char *word)
{
    return span.length == strlen(word) && memcmp(span.start, word, span.length) == 0;
}

static const char *after_comment(const char *at)
{
    const char *end = strstr(at + 2, "*/");

    if (!end)
        return at + strlen(at);
    return end + 2;
}

const char *directives_after_space(const char *at)
{
    for (;;) {
        if (at[0] == '/' && at[1] == '*')
            at = after_comment(at);
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n')))
            at += strcspn(at, "\n") + 1;
        else if (at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF')
            at += 3;
        else if (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\f' || *at == '\v')
            at++;
        else
            return at;
    }
}

static bool is_letter(char character)
{
    char lower = text_lower(character);

    return (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9') || lower == '_';
}

static const char *after_quoted(const char *at)
{
    char quote = *at++;

    for (; *at && *at != '\n'; at++) {
        if (*at == quote)
            return at + 1;
        if (at[0] == '\\' && at[1])
            at++;
    }
    return at;
}

struct span directives_next_token(const char **at)
{
    const char *start = directives_after_space(*at);
    const char *end = start;

    if (*start == '"' || *start == '\'') {
        end = after_quoted(start);
    } else if (is_letter(*start)) {
        while (is_letter(*end))
            end++;
    } else if (*start && *start != '\n') {
        end++;
    }
    *at = end;
    return (struct span){start, (size_t)(end - start)};
}

struct span directives_rest_of_line(const char **at)
{
    struct span rest = directives_next_token(at);

    for (struct span token = rest; token.length; token = directives_next_token(at))
        rest.length = (size_t)(token.start + token.length - rest.start);
    if (**at == '\n')
        ++*at;
    return rest;
}

bool directives_next_any(const char **at, struct span *word)
{
    while (**at) {
        if (span_is(directives_next_token(at), "#")) {
            *word = directives_next_token(at);
            return true;
        }
        directives_rest_of_line(at);
    }
    return false;
}

enum directive directives_read_name(const char **at, struct span *name)
{
    const char *start = directives_after_space(*at);
    size_t length = 0;

    if (*start == '"')
        length = 1 + strcspn(start + 1, "\"\n");
    else if (*start == '<')
        length = 1 + strcspn(start + 1, ">\n");
    if (!length) {
        *name = directives_rest_of_line(at);
        return DIRECTIVE_COMPUTED;
    }
    *at = start + length;
    if (!**at || **at == '\n')
        return DIRECTIVE_NONE;
    ++*at;
    *name = (struct span){start, length + 1};
    directives_rest_of_line(at);
    return DIRECTIVE_NAMED;
}

enum directive directives_next(const char **at, struct span *name)
{
    enum directive found = DIRECTIVE_NONE;

    for (struct span word; !found && directives_next_any(at, &word);) {
        if (span_is(word, "include"))
            found = directives_read_name(at, name);
        else
            directives_rest_of_line(at);
    }
    return found;
}

static const char *after_word(const char *at)
{
    for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at)); at++)
        is_quoted ^= *at == '"';
    return at;
}

bool directives_next_option(const char **at, struct span *option, struct span *folder)
{
    const char *start = *at + strspn(*at, BLANKS), *end = after_word(start);

    *folder = (struct span){0};
    if (text_starts_with(start, "-I")) {
        const char *path = start + 2 + strspn(start + 2, BLANKS);

        end = after_word(path);

        *folder = (struct span){path, (size_t)(end - path)};
        if (folder->length >= 2 && *path == '"')
            *folder = (struct span){path + 1, folder->length - 2};
    }
    *option = (struct span){start, (size_t)(end - start)};
    *at = end;
    return option->length > 0;
}
