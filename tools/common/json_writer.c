#include "json_writer.h"

#include "heap.h"
#include "text.h"

static void add(struct json_out *out, const char *text)
{
    size_t size = strlen(text);

    if (out->length + size >= out->room && !out->has_failed) {
        size_t room = 2 * (out->length + size) + 1024;
        char *data = heap_resize(out->data, room);

        out->has_failed = !data;
        out->data = data ? data : out->data;
        out->room = room;
    }
    if (out->has_failed)
        return;
    memcpy(out->data + out->length, text, size + 1);
    out->length += size;
}

void json_out_raw(struct json_out *out, const char *name, const char *json)
{
    if (out->length && !strchr("{[", out->data[out->length - 1]))
        add(out, name ? ",\n" : ", ");
    if (name) {
        add(out, "\"");
        add(out, name);
        add(out, "\": ");
    }
    add(out, json);
}

void json_out_text(struct json_out *out, const char *name, const char *text)
{
    json_out_raw(out, name, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        char character[8];
        struct text quoted = TEXT_IN(character);

        text += text_add_quoted(&quoted, text, (size_t)(end - text), true);
        add(out, text_string(&quoted));
    }
    add(out, "\"");
}

void json_out_number(struct json_out *out, const char *name, uint64_t number)
{
    char digits[24];
    struct text text = TEXT_IN(digits);

    text_add_format(&text, "%llu", (unsigned long long)number);
    json_out_raw(out, name, text_string(&text));
}

void json_out_sizes(struct json_out *out, const char *name, const size_t *sizes, size_t count)
{
    json_out_raw(out, name, "[");
    for (size_t i = 0; i < count; i++)
        json_out_number(out, NULL, sizes[i]);
    add(out, "]");
}

void json_out_hex(struct json_out *out, const char *name, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";

    json_out_raw(out, name, "\"");
    for (const unsigned char *byte = bytes; size; byte++, size--)
        add(out, (char[]){digits[*byte >> 4], digits[*byte & 15], '\0'});
    add(out, "\"");
}

void json_out_close(struct json_out *out, const char *bracket)
{
    add(out, bracket);
}
