/* Reads a capture's folder. Each function that returns a text returns NULL, or what is wrong, which
 * lasts until the next call. */
#pragma once

#include "launch.h"

struct archive {
    const char *folder;
    uint64_t count; /* of launches, which are numbered from 1 */
};

const char *archive_open(struct archive *archive, const char *folder);

/* For the manifest's text. `*count` is UINT64_MAX if it does not give one. */
const char *archive_parse_manifest(const char *text, size_t size, uint64_t *count);

/* Free the launch either way. */
const char *archive_read(const struct archive *archive, uint64_t index, struct launch *launch);

/* A file of sources or data, mapped and checked against its name. */
struct contents {
    const char *data;
    size_t size, head;
};

const char *archive_map(const struct archive *archive, const char *name, struct contents *contents);
void archive_unmap(const struct contents *contents);

/* Makes a new folder that holds one launch alone. */
const char *archive_export(const struct archive *archive, uint64_t index, const char *folder);
