/* As much of a preprocessor's macros as it takes to learn which header an #include names. The
 * driver's compiler has macros of its own, so some branches only may be taken, and what they define
 * only may be defined. A zeroed table is empty. */
#pragma once

#include "launches/format/directives.h"
#include "map.h"

enum macros_truth {
    MACROS_NO,
    MACROS_MAYBE,
    MACROS_YES,
};

struct macros {
    struct map by_name;
    struct macro *all;
    bool has_failed; /* memory ran short */
};

/* Each takes what follows the directive's word, and whether its branch is taken. */
void macros_define(struct macros *macros, struct span line, enum macros_truth truth);
void macros_undefine(struct macros *macros, struct span line, enum macros_truth truth);

/* Follows the -D and -U of a build's options. */
void macros_take_options(struct macros *macros, const char *options);

enum macros_truth macros_is_defined(const struct macros *macros, struct span name);

/* For the caller to free. NULL if the text is too long, or needs a macro whose body is in doubt or
 * that is less surely defined than `least`. The operand of `defined` stays as it is. */
char *macros_expand(const struct macros *macros, struct span text, enum macros_truth least);

void macros_free(struct macros *macros);
