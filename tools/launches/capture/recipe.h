/* How to build a program again: its parts as JSON, and the files that they name. It is made when
 * the program is built, since its headers may be gone by the time that a kernel is launched. */
#pragma once

#include "common/json_writer.h"
#include "launches/format/store.h"

struct recipe_file {
    enum store_kind kind;
    struct store_name name;
    char *origin; /* where it came from */
    char *data;   /* a zero follows it */
    size_t size;
    struct recipe_file *next;
};

/* A zeroed one is empty. */
struct recipe {
    struct json_out units; /* the items of a list */
    char *link_options;    /* NULL unless it was linked */
    struct recipe_file *files;
    const char *refusal; /* why it cannot be built again, or NULL */
};

/* A header that the program hands to the compiler itself. */
struct recipe_header {
    const char *name, *text;
};

/* Adds a source, with the headers that it includes. */
void recipe_add_source(struct recipe *recipe, const char *text, const char *options,
                       const struct recipe_header *headers, size_t header_count);

/* `kind` is "il" or "binary". */
void recipe_add_code(struct recipe *recipe, const char *kind, struct os_bytes code,
                     const char *options);

void recipe_add_recipe(struct recipe *recipe, const struct recipe *part);
void recipe_free(struct recipe *recipe);
