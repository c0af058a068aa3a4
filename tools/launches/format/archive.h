/* Reads a capture's folder. Each function that returns a text returns NULL, or what is wrong.
 *
 * A launch is known by its place, from 1 to `count`. That differs from the number in its file's
 * name once launches have been deleted or left out. */
#pragma once

#include "launch.h"

struct archive {
    const char *folder;
    uint64_t count;
    uint64_t *files; /* for each place in turn, the N of launches/N.json; in the pool */

    /* Launches whose files have been deleted, and the first one's number. */
    uint64_t missing, first_missing;
};

const char *archive_open(struct archive *archive, const char *folder);

/* For the manifest's text. `*count` is UINT64_MAX if it does not give one. */
const char *archive_parse_manifest(const char *text, size_t size, uint64_t *count);

/* Free the launch either way. */
const char *archive_read(const struct archive *archive, uint64_t place, struct launch *launch);

/* A file of data, mapped and checked against its name. */
struct contents {
    const char *data;
    size_t size;
};

const char *archive_map(const struct archive *archive, const char *name, struct contents *contents);
void archive_unmap(const struct contents *contents);

/* The same for a file that a launch names for its memory, whose size must be that memory's. */
const char *archive_map_memory(const struct archive *archive, const struct memory *memory,
                               const char *name, struct contents *contents);

/* A source, which the user may have edited. Other line endings or another encoding are no edit. */
struct source {
    char *text; /* for the caller to free */
    bool is_edited;
};

const char *archive_read_source(const struct archive *archive, const char *name,
                                struct source *source);

/* Makes a new folder that holds one launch alone. */
const char *archive_keep(const struct archive *archive, uint64_t place, const char *folder);

/* `wanted` if that is not NULL, and otherwise a name for that folder which is not yet taken. */
const char *archive_name_to_keep(const char *wanted);
