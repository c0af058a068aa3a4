/* Shows values by their type, as text or as JSON. Whatever these are given can be read. */
#pragma once

#include "events/objects.h"
#include "events/values.h"
#include "output/record.h"

static inline void show_object(struct record *record, const struct object_name *name)
{
    if (record->is_json) {
        record_add(record, "\"");
        record_add_padded(record, name->label, name->short_length, name->short_length);
        record_add(record, "\"");
    } else if (name->length <= 32) {
        record_add_padded(record, name->label, 32, name->length);
    } else {
        record_add_padded(record, name->label, sizeof name->label, name->length);
    }
}

/* `cache` may be NULL unless the value is an object. */
void show_word(struct record *record, struct object_cache *cache, enum trace_value value,
               unsigned detail, uint64_t word);

void show_one(struct record *record, struct object_cache *cache, const struct values *values);

/* Text puts inputs in braces and outputs in brackets. */
void show_list(struct record *record, struct object_cache *cache, const struct values *values,
               bool is_output);

/* Lists that end in zero. `count` is how many words may be read. */
void show_properties(struct record *record, struct object_cache *cache, const struct values *words);
void show_partition(struct record *record, const struct values *words);

/* Bytes of unknown type: a handle if they are one, and otherwise hexadecimal. At most
 * SHOW_BYTES_LIMIT need be readable. */
enum {
    SHOW_BYTES_LIMIT = 32
};
void show_bytes(struct record *record, struct object_cache *cache, const void *data, size_t size);

/* What values_of_answer gave, unless that is STRINGS. */
void show_answer(struct record *record, struct object_cache *cache, const struct values *answer);

/* Adds one of two strings of our own, as the record is text or JSON. */
static inline void show_mark(struct record *record, const char *in_text, const char *in_json)
{
    if (record->is_json)
        record_add(record, in_json);
    else
        record_add(record, in_text);
}
