/* Copies JSON into a mapped file so that it is valid JSON at every instant.
 *
 * A process can be killed between any two instructions, and half a record would stop jq. So the
 * text goes in 16 bytes at a time, which is one store, and each step ends with whatever closes the
 * strings and brackets that are open. The next step overwrites that ending. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    JSON_STEP = 16
};

/* Zeroed at the start of a record, which may nest four deep. */
struct json_steps {
    size_t at;
    uint64_t ending; /* the characters that would close the text here, the first in the low byte */
    unsigned ending_size;
};

/* Copies on up to `length`, which is the end of the text or follows a value or an opening bracket.
 * Both `from` and `to` need JSON_STEP bytes beyond it; in `to` those become newlines. */
void json_steps_copy(struct json_steps *steps, char *to, const char *from, size_t length);
