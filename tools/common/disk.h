/* The steps that an installation is made of. Whatever changes what a name
 * stands for does so at one instant, so that no step can be left half done. */
#pragma once

#include "cause.h"

#include <stddef.h>

enum content_kind {
    CONTENT_NONE,
    CONTENT_TEXT,
    CONTENT_CODE,
    CONTENT_LINK,       /* the data is its target */
    CONTENT_UNREADABLE, /* the data is the reason */
};

struct content {
    enum content_kind kind;
    const char *data;
    size_t size;
};

/* The path of `relative` as a system whose root is `base` would find it. On POSIX, no link leads
 * outside, and one at the very end is followed only if `follows_last`. */
const char *disk_path(const char *base, const char *relative, bool follows_last);

/* Does not follow a link. Any regular file is CONTENT_CODE. */
struct content disk_read(const char *path);

/* Whether a file is worth reading to see if it is a program or library. */
bool disk_may_be_code(const char *path);

/* Keeps other runs of the command out of a folder until the command ends, and clears away what an
 * earlier one could not remove. */
void disk_begin(const char *folder);

/* These two create `path`, which does not exist, and are the only steps that can be cut short. */
bool disk_write(const char *path, struct content content, struct cause *cause);
bool disk_duplicate(const char *from, const char *path, struct cause *cause);

/* These work on a library that is in use. A path that is absent counts as removed. */
bool disk_replace(const char *from, const char *to, struct cause *cause);
bool disk_remove(const char *path, struct cause *cause);

bool disk_make_folder(const char *path, struct cause *cause);
bool disk_remove_folder(const char *path);

/* The child process that disk_replace may start. */
int disk_swap(char **args);
