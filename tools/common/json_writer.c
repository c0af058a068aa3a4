#include "json_writer.h"

#include "heap.h"
#include "text.h"

#include <math.h>
#include <stdio.h>

static void add(struct json_out *out, const char *text)
{
    size_t size = strlen(text);

    if (out->length + size >= out->room && !out->has_failed) {
        size_t room = 2 * (out->length + size) + 1024;
        char *data = heap_resize(out->data, room);

        out->has_failed = !data;
        if (data)
            out->data = data;
        out->room = room;
    }
    if (out->has_failed)
        return;
    memcpy(out->data + out->length, text, size + 1);
    out->length += size;
}

static char last_of(const struct json_out *out)
{
    if (!out->length)
        return '\0';
    return out->data[out->length - 1];
}

static void start_line(struct json_out *out)
{
    add(out, "\n");
    for (unsigned i = 0; i < out->depth; i++)
        add(out, "  ");
}

/* A member has a line of its own, and the items of a list share one. */
void json_out_raw(struct json_out *out, const char *name, const char *json)
{
    bool is_first = !out->length || last_of(out) == '{' || last_of(out) == '[';

    if (!is_first)
        add(out, ",");
    if (name) {
        start_line(out);
        add(out, "\"");
        add(out, name);
        add(out, "\": ");
    } else if (!is_first) {
        add(out, " ");
    }
    add(out, json);
}

void json_out_text(struct json_out *out, const char *name, const char *text)
{
    if (!text) {
        json_out_raw(out, name, "null");
        return;
    }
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

void json_out_real(struct json_out *out, const char *name, double number)
{
    char digits[32] = "null";

    if (isfinite(number))
        (void)snprintf(digits, sizeof digits, "%.9g", number);
    json_out_raw(out, name, digits);
}

void json_out_flag(struct json_out *out, const char *name, bool value)
{
    json_out_raw(out, name, value ? "true" : "false");
}

void json_out_sizes(struct json_out *out, const char *name, const size_t *sizes, size_t count)
{
    json_out_list(out, name);
    for (size_t i = 0; i < count; i++)
        json_out_number(out, NULL, sizes[i]);
    json_out_list_end(out);
}

void json_out_hex(struct json_out *out, const char *name, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";

    json_out_raw(out, name, "\"");
    for (const unsigned char *byte = bytes; size; byte++, size--)
        add(out, (char[]){digits[*byte >> 4], digits[*byte & 15], '\0'});
    add(out, "\"");
}

void json_out_object(struct json_out *out, const char *name)
{
    json_out_raw(out, name, "{");
    out->depth++;
}

void json_out_object_end(struct json_out *out)
{
    out->depth--;
    if (last_of(out) != '{')
        start_line(out);
    add(out, "}");
}

void json_out_list(struct json_out *out, const char *name)
{
    json_out_raw(out, name, "[");
}

void json_out_list_end(struct json_out *out)
{
    add(out, "]");
}
