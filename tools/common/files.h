/* Paths and folders. What these allocate goes to the pool. */
#pragma once

#include "string_list.h"

char *folder_of(const char *path);

/* The path through any links, or the path itself if it cannot be followed. */
const char *real_path(const char *path);

/* What a folder holds, in bytewise order; nothing if it cannot be read. */
struct strings names_in(const char *folder);

/* The existing paths that fit a pattern, in which a name between slashes may have * and ?. */
struct strings paths_matching(const char *pattern);
