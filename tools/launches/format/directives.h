/* Finds the #include directives of a source, and the words of a build's options. A capture and its
 * replay must agree on both. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Part of a text. */
struct span {
    const char *start;
    size_t length;
};

bool span_is(struct span span, const char *word);

/* Passes blanks, spliced lines and comments, but not the end of a line. */
const char *directives_after_space(const char *at);

/* The start of the next line that is not part of this one through a splice or a comment. */
const char *directives_after_line(const char *at);

enum directive {
    DIRECTIVE_NONE, /* there are no more */
    DIRECTIVE_NAMED,
    DIRECTIVE_COMPUTED, /* a macro gives the name */
};

/* Looks on from `*at` in a text that ends with a zero. `name` includes its quotes or brackets. */
enum directive directives_next(const char **at, struct span *name);

/* The next option, with any quotes; or false. For -I, `folder` is its folder without them, and the
 * option includes that; otherwise its `start` is NULL. */
bool directives_next_option(const char **at, struct span *option, struct span *folder);
