#include "directives.h"

#include "text.h"

#define BLANKS " \t\r\n\f\v"

bool span_is(struct span span, const char *word)
{
    return span.length == strlen(word) && memcmp(span.start, word, span.length) == 0;
}

const char *directives_after_space(const char *at)
{
    for (;;) {
        const char *end = text_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;

        if (text_starts_with(at, "/*"))
            at = end ? end + 2 : at + strlen(at);
        else if (text_starts_with(at, "//"))
            at += strcspn(at, "\n");
        else if (text_starts_with(at, "\\\n") || text_starts_with(at, "\\\r\n"))
            at += strcspn(at, "\n") + 1;
        else if (text_starts_with(at, "\xEF\xBB\xBF"))
            at += 3;
        else if (*at && strchr(" \t\r\f\v", *at))
            at++;
        else
            return at;
    }
}

const char *directives_after_line(const char *at)
{
    while (*(at = directives_after_space(at)) && *at != '\n') {
        char quote = *at++;

        if (quote != '"' && quote != '\'')
            continue;
        while (*at && *at != quote && *at != '\n')
            at += at[0] == '\\' && at[1] ? 2 : 1;
        at += *at == quote;
    }
    return at + (*at == '\n');
}

enum directive directives_next(const char **at, struct span *name)
{
    while (**at) {
        const char *word = directives_after_space(*at);
        bool is_directive = *word == '#';

        *at = directives_after_line(word);
        word = is_directive ? directives_after_space(word + 1) : word;
        if (!is_directive || !text_starts_with(word, "include"))
            continue;
        word = directives_after_space(word + strlen("include"));
        if (*word != '"' && *word != '<')
            return DIRECTIVE_COMPUTED;

        size_t length = 1 + strcspn(word + 1, *word == '"' ? "\"\n" : ">\n");
        if (!word[length] || word[length] == '\n')
            continue;
        *name = (struct span){word, length + 1};
        *at = directives_after_line(word + length + 1);
        return DIRECTIVE_NAMED;
    }
    return DIRECTIVE_NONE;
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

        size_t quotes = end - path >= 2 && *path == '"';
        *folder = (struct span){path + quotes, (size_t)(end - path) - 2 * quotes};
    }
    *option = (struct span){start, (size_t)(end - start)};
    *at = end;
    return option->length > 0;
}
