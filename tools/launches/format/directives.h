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

/* A word or number, a string, or one other character. It is empty at the end of a line. */
struct span directives_next_token(const char **at);

/* What is left of a line, without the blanks and comments around it. Moves on to the next line. */
struct span directives_rest_of_line(const char **at);

/* From the start of a line, moves past the word of the next directive of any kind. */
bool directives_next_any(const char **at, struct span *word);

enum directive {
    DIRECTIVE_NONE, /* there are no more */
    DIRECTIVE_NAMED,
    DIRECTIVE_COMPUTED, /* a macro gives the name */
};

/* Reads the rest of an #include's line. `name` includes its quotes or brackets; or it is all that a
 * macro is to make a name of. */
enum directive directives_read_name(const char **at, struct span *name);

/* The same for the next #include from the start of a line, in a text that ends with a zero. */
enum directive directives_next(const char **at, struct span *name);

/* The next option, with any quotes; or false. For -I, `folder` is its folder without them, and the
 * option includes that; otherwise its `start` is NULL. */
bool directives_next_option(const char **at, struct span *option, struct span *folder);
