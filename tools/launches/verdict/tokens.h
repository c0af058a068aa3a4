/* Cuts OpenCL C into tokens, without preprocessing it. */
#pragma once

#include "launches/format/directives.h"

/* The next token at or after `*at`: a name, a number, a quoted text, or one character. A directive
 * is one token, from its # to the end of its line, unless `is_in_macro`. The length is 0 at `end`.
 */
struct span tokens_next(const char **at, const char *end, bool is_in_macro);

bool tokens_is_name(struct span token);
bool tokens_is_real_number(struct span token);
bool tokens_starts_with(struct span token, const char *prefix);

/* Whether it is one character, and one of these. */
bool tokens_is_one_of(struct span token, const char *characters);
