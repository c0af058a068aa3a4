/* Writes a shared object that has no code, and gives the dynamic linker a path to it. The file
 * exists only in memory. A place in the file is also its distance from the object's base. */
#pragma once

#include "cause.h"

#include <link.h>

enum {
    GENERATED_PATH_SIZE = 144,
    GENERATED_SPARE_SEGMENTS = 9,
};

struct generated {
    char *data; /* NULL once memory has run short, after which nothing more is added */
    size_t size;
    size_t tags;
    size_t zeroed_size; /* of what follows the file's bytes in memory */
    size_t strings;     /* where its table of strings begins, which may be at the very start */
    bool has_symbols;
};

struct generated_file {
    int descriptor;
    char path[GENERATED_PATH_SIZE];
};

/* It has room for a dozen tags, and for `needs` more. */
void generated_begin(struct generated *object, size_t needs);

/* Returns the place of the bytes. A table is aligned; a string gets its final NUL, and follows
 * whatever was added last. */
size_t generated_add_table(struct generated *object, const void *bytes, size_t size);
size_t generated_add_string(struct generated *object, const char *string);

void generated_tag(struct generated *object, long tag, size_t value);

/* A tag such as DT_NEEDED, with its string. */
void generated_name(struct generated *object, long tag, const char *name);

/* The linker is to call this function when it has loaded the object; or at its end. */
void generated_constructor(struct generated *object, void (*function)(void));
void generated_destructor(struct generated *object, void (*function)(void));

/* Frees the object either way. The caller closes the file once it is loaded, or will not be. */
bool generated_save(struct generated *object, struct generated_file *file, struct cause *cause);
void generated_close(struct generated_file *file);

/* All of that in one. `space` may also be LIBRARY_OWN_NAMESPACE or LM_ID_NEWLM. NULL, with the
 * cause, if it does not load. */
void *generated_load(struct generated *object, long space, int flags, struct cause *cause);

/* Renames the generated objects of a namespace from `library` on, so that a debugger does not open
 * whatever gets their descriptors' numbers later. */
void generated_disguise(void *library);

/* The program headers that a loaded object has to spare. They start as PT_NULL. */
ElfW(Phdr) * generated_spare_segments(void *library);
