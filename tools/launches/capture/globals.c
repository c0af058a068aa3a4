#include "globals.h"

#include "launches/format/directives.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* What has been read of a declaration. */
struct declaration {
    unsigned names; /* outside braces, apart from a structure's tag */
    bool is_static, is_fixed, has_value, has_parameters, awaits_tag;
};

/* A word, a string or one character. It is empty at the end. */
static struct span next_token(const char **at)
{
    const char *start = directives_after_space(*at);

    while (*start == '\n' || *start == '#') {
        directives_rest_of_line(&start);
        start = directives_after_space(start);
    }

    const char *end = start + strspn(start, LETTERS);
    if (*start == '"' || *start == '\'') {
        for (end++; *end && *end != *start && *end != '\n'; end++)
            end += end[0] == '\\' && end[1];
    }
    if (*end && !(*start && strchr(LETTERS, *start)))
        end++;
    *at = end;
    return (struct span){start, (size_t)(end - start)};
}

static void note_word(struct declaration *seen, struct span word, bool is_outside)
{
    bool is_tag = seen->awaits_tag;

    seen->awaits_tag = span_is(word, "struct") || span_is(word, "union") || span_is(word, "enum");
    seen->is_static |= span_is(word, "static");
    seen->is_fixed |= span_is(word, "typedef") || span_is(word, "const") ||
                      span_is(word, "constant") || span_is(word, "__constant") ||
                      span_is(word, "sampler_t");
    seen->names += is_outside && !is_tag && !seen->awaits_tag;
}

bool globals_are_declared(const char *source)
{
    struct declaration outer = {0}, inner = {0};
    unsigned depth = 0;

    for (struct span token = next_token(&source); token.length; token = next_token(&source)) {
        struct declaration *seen = depth ? &inner : &outer;
        char first = *token.start;

        if (strchr(LETTERS, first))
            note_word(seen, token, !depth);
        seen->awaits_tag &= first != '{';
        seen->has_value |= first == '=';
        seen->has_parameters |= first == '(' && !seen->has_value;
        if (first == ';' && (seen->names || seen->is_static) && !seen->is_fixed &&
            !seen->has_parameters)
            return true;
        if (first == ';')
            *seen = (struct declaration){0};
        if ((first == '{' || first == '}') && !inner.is_static)
            inner = (struct declaration){0};
        depth += first == '{';
        depth -= first == '}' && depth;
        if (first == '}' && !depth && outer.has_parameters)
            outer = (struct declaration){0};
    }
    return false;
}
