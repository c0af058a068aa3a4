#include "tokens.h"

#include "text.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return character == '_' || (text_lower(character) >= 'a' && text_lower(character) <= 'z');
}

static bool starts_number(const char *at)
{
    return is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]));
}

static const char *after_quoted(const char *at)
{
    const char quote = *at++;

    while (*at && *at != quote && *at != '\n') {
        if (at[0] == '\\' && at[1])
            at++;
        at++;
    }
    if (*at == quote)
        at++;
    return at;
}

static const char *after_token(const char *at)
{
    const bool is_number = starts_number(at);

    if (*at == '"' || *at == '\'')
        return after_quoted(at);
    if (!is_number && !is_letter(*at))
        return at + 1;
    while (is_letter(*at) || is_digit(*at) || (is_number && *at == '.'))
        at++;
    return at;
}

static const char *end_of_directive(const char *at)
{
    while (*at && *at != '\n')
        at = directives_after_space(after_token(at));
    return at;
}

struct span tokens_next(const char **at, const char *end, bool is_in_macro)
{
    const char *start = directives_after_space(*at);

    while (*start == '\n')
        start = directives_after_space(start + 1);
    if (start >= end || !*start)
        return (struct span){end, 0};
    if (*start == '#' && !is_in_macro)
        *at = end_of_directive(start);
    else
        *at = after_token(start);
    return (struct span){start, (size_t)(*at - start)};
}

bool tokens_is_name(struct span token)
{
    return token.length && is_letter(*token.start);
}

static bool has_any(struct span token, const char *characters)
{
    for (size_t i = 0; i < token.length; i++) {
        if (strchr(characters, text_lower(token.start[i])))
            return true;
    }
    return false;
}

bool tokens_is_real_number(struct span token)
{
    if (!token.length || !starts_number(token.start))
        return false;
    if (has_any(token, "x"))
        return has_any(token, "p");
    return has_any(token, ".e");
}

bool tokens_starts_with(struct span token, const char *prefix)
{
    return token.length >= strlen(prefix) && text_starts_with(token.start, prefix);
}

bool tokens_is_one_of(struct span token, const char *characters)
{
    return token.length == 1 && strchr(characters, *token.start);
}
