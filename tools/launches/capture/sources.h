/* Finds the headers that a source includes, as its compiler would. A header with a plain name is
 * taken whichever branch it stands in, since another driver may take another. */
#pragma once

#include <stddef.h>

/* A header that the program hands to the compiler itself. */
struct sources_header {
    const char *name, *text;
};

struct sources_build {
    const char *options;
    const struct sources_header *headers;
    size_t header_count;
};

struct sources_file {
    char *origin; /* where it came from, which is empty for the source itself */
    char *text;   /* a zero follows it */
    size_t size;
    size_t *includes; /* for each #include, the index of its file, or 0 if there is none */
    size_t include_count;
};

struct sources {
    const struct sources_build *build;
    struct sources_file **files; /* the source comes first */
    size_t count;
    const char *refusal; /* why they may not be all, or NULL */
};

void sources_gather(struct sources *sources, const char *text, const struct sources_build *build);
void sources_free(struct sources *sources);
