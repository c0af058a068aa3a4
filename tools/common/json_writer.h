/* Builds a JSON text in memory. Commas come by themselves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. The caller frees `data`, which a zero follows. */
struct json_out {
    char *data;
    size_t length, room;
    bool has_failed; /* memory ran short */
};

/* Each adds a member with this name or, with NULL, an item. */
void json_out_raw(struct json_out *out, const char *name, const char *json);
void json_out_text(struct json_out *out, const char *name, const char *text);
void json_out_number(struct json_out *out, const char *name, uint64_t number);
void json_out_sizes(struct json_out *out, const char *name, const size_t *sizes, size_t count);
void json_out_hex(struct json_out *out, const char *name, const void *bytes, size_t size);

/* Opens with "{" or "[" through json_out_raw; this closes with "}" or "]". */
void json_out_close(struct json_out *out, const char *bracket);
