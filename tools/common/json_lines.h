/* Reads a file of JSON Lines, which may still be growing. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum {
    LINES_LONGEST = 64 * 1024
};

/* Set the first two, and zero the rest. */
struct lines {
    FILE *file;
    bool may_grow; /* a last line without its newline is then left for later */
    unsigned long long number, offset;
    char buffer[LINES_LONGEST], line[LINES_LONGEST];
    size_t at, size, length;
};

/* The next line without blanks at its end, or NULL at the end of the file. A mapped trace can have
 * a megabyte of blanks on one. Of any other line that is too long, only the start is given. */
const char *lines_next(struct lines *lines, size_t *length);
