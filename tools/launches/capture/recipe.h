/* How to build a program again: its units as JSON, and the files that they name. It is made when
 * the program is built, since its headers may be gone by the time that a kernel is launched. Once
 * made it does not change, and any thread may use it. */
#pragma once

#include "common/json_writer.h"
#include "launches/format/store.h"
#include "sources.h"

#include <stdatomic.h>

struct recipe {
    atomic_uint references;
    const char *refusal; /* why it cannot be built again, or NULL */
    uint64_t identity;   /* the same for equal recipes */
    struct json_out units;
    char *link_options; /* NULL unless it was linked */
    struct recipe_file *files;
    atomic_bool is_stored;
};

/* These give NULL if memory is short. `kind` is "il" or "binary". */
struct recipe *recipe_of_source(const char *text, const struct sources_build *build);
struct recipe *recipe_of_code(const char *kind, struct os_bytes code, const char *options);
struct recipe *recipe_of_link(const char *options);

/* Adds an input to a link. NULL stands for one that cannot be captured. */
void recipe_add_part(struct recipe *recipe, const struct recipe *part);

/* Both pass over NULL. */
struct recipe *recipe_retain(struct recipe *recipe);
void recipe_release(struct recipe *recipe);

/* Puts its files in the folder. Returns NULL, or why it cannot. */
const char *recipe_store(struct recipe *recipe);

/* Adds the members of a launch's `program`. */
void recipe_describe(const struct recipe *recipe, struct json_out *out);
