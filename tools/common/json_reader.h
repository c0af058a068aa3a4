/* Reads JSON, through jsmn. */
#pragma once

#include "text.h"

/* A zeroed one is ready, and can parse one text after another in the same memory. */
struct json {
    const char *text;
    void *tokens;
    unsigned count, room;
};

/* One that is absent has no document. Every function takes that, and any type of value. */
struct json_value {
    const struct json *document;
    unsigned index;
};

/* The object that `text` consists of, or an absent value. The text must outlast its values. */
struct json_value json_parse(struct json *document, const char *text, size_t size);
void json_free(struct json *document);

struct json_value json_member(struct json_value object, const char *name);

/* The items of an array: the first, and the one after `item`. */
struct json_value json_first(struct json_value array);
struct json_value json_next(struct json_value item);

/* False unless it is a whole number from 0 to UINT64_MAX. */
bool json_number(struct json_value value, uint64_t *number);

/* Whether it is this string, which needs no escapes; or, for "true" and "null", that word. */
bool json_is(struct json_value value, const char *word);

/* Adds a string's characters. False if it is no string, or holds a NUL. */
bool json_string(struct json_value value, struct text *text);

/* A member's characters, in the pool; NULL if it is no string. And its number, or 0. */
const char *json_text_of(struct json_value object, const char *name);
uint64_t json_number_of(struct json_value object, const char *name);

/* An object or an array as it is written. */
const char *json_source(struct json_value value, size_t *length);

/* No less than the bytes of a string's characters. */
size_t json_length(struct json_value value);
