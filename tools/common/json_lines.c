#include "json_lines.h"

#include <string.h>

/* Returns whether a newline ended the line, and not the end of the file. */
static bool gather(struct lines *lines)
{
    for (;;) {
        if (lines->at == lines->size) {
            lines->size = fread(lines->buffer, 1, sizeof lines->buffer, lines->file);
            lines->offset += lines->size;
            lines->at = 0;
        }
        if (!lines->size)
            return false;

        const char *piece = lines->buffer + lines->at;
        const char *end = memchr(piece, '\n', lines->size - lines->at);
        size_t size = end ? (size_t)(end - piece) : lines->size - lines->at;
        size_t room = sizeof lines->line - lines->length, taken = size < room ? size : room;

        memcpy(lines->line + lines->length, piece, taken);
        lines->length += taken;
        lines->at += size + (end != NULL);
        if (end)
            return true;
    }
}

const char *lines_next(struct lines *lines, size_t *length)
{
    /* Unlike clearerr, a seek makes every C library forget that it has seen the end. */
    if (lines->may_grow && lines->at == lines->size)
        (void)fseek(lines->file, 0, SEEK_CUR);
    if (!gather(lines) && (lines->may_grow || !lines->length))
        return NULL;
    *length = lines->length;
    lines->length = 0;
    while (*length && (lines->line[*length - 1] == ' ' || lines->line[*length - 1] == '\r'))
        --*length;

    size_t mark =
        ++lines->number == 1 && *length >= 3 && memcmp(lines->line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *length -= mark;
    return lines->line + mark;
}
