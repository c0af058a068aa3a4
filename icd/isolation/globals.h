/* The libraries that an isolated driver has opened with RTLD_GLOBAL. That flag crashes the dynamic
 * linker in any namespace but the first, so imports.c does its work from this list. Any thread may
 * call these, even from a constructor: they take no lock. */
#pragma once

#include "closure.h"

#include <stdatomic.h>

enum {
    GLOBALS_MOST = 32
};

/* A zeroed list is empty. It only grows. */
struct global_list {
    _Atomic(struct global *) first;
};

/* Those of a list that are still loaded, held so that they stay. */
struct globals {
    void *libraries[GLOBALS_MOST];
    const struct global *entries[GLOBALS_MOST];
    size_t count;
};

/* It counts until it is unloaded. */
void globals_add(struct global_list *list, long space, const char *path);

void globals_hold(struct globals *globals, struct global_list *list);
void globals_release(struct globals *globals);

/* What the first of them offers by this name; or NULL, also if that lies in one of `except`, which
 * may itself be NULL. */
void *globals_find(const struct globals *globals, const char *name, const struct closure *except);

/* Keeps the one that offers this name loaded for good. */
void globals_keep(const struct globals *globals, const char *name);
