/* Builds a JSON text in memory, for every tool that writes one. Commas and indents come by
 * themselves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. The caller frees `data`, which a zero follows. */
struct json_out {
    char *data;
    size_t length, room;
    unsigned depth;
    bool has_failed; /* memory ran short */
};

/* Each adds a member with this name or, with NULL, an item. A name must need no escapes. NULL
 * text is null, and so is a real number that is not finite. */
void json_out_text(struct json_out *out, const char *name, const char *text);
void json_out_number(struct json_out *out, const char *name, uint64_t number);
void json_out_real(struct json_out *out, const char *name, double number);
void json_out_flag(struct json_out *out, const char *name, bool value);
void json_out_sizes(struct json_out *out, const char *name, const size_t *sizes, size_t count);
void json_out_hex(struct json_out *out, const char *name, const void *bytes, size_t size);

/* Adds values that are JSON already. */
void json_out_raw(struct json_out *out, const char *name, const char *json);

/* Each opens a member or an item, which takes what follows until its end. */
void json_out_object(struct json_out *out, const char *name);
void json_out_object_end(struct json_out *out);
void json_out_list(struct json_out *out, const char *name);
void json_out_list_end(struct json_out *out);
