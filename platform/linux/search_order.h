/* The order in which the dynamic linker considers files for a library's name, as glibc and musl
 * have it. It opens no library and tests no path.
 *
 * The caller says what it knows of the linker in a struct search_rules: search.h has those of this
 * process, and the command makes its own for other programs. A library that is already loaded or is
 * preloaded comes before any search, and is the caller's business. */
#pragma once

#include "os_library.h"

#define SEARCH_CACHE "/etc/ld.so.cache"
#define SEARCH_MUSL_DEFAULTS "/lib:/usr/local/lib:/usr/lib"

/* The steps of a search, as flags. */
enum search_step {
    SEARCH_OWN_PATH = 1, /* an RPATH or RUNPATH of the file that needs it, or of one above that */
    SEARCH_VARIABLE = 2, /* LD_LIBRARY_PATH, and the RPATH of a running program */
    SEARCH_CACHED = 4,
    SEARCH_DEFAULT = 8,
    SEARCH_SYSTEM = SEARCH_CACHED | SEARCH_DEFAULT,
    SEARCH_ALL = SEARCH_OWN_PATH | SEARCH_VARIABLE | SEARCH_SYSTEM,
};

struct search_list {
    const char *const *items;
    size_t count;
};

/* Anything may be left zero. */
struct search_rules {
    bool is_musl;
    const char *lib, *platform; /* what $LIB and $PLATFORM stand for */

    /* For kinds of processor, such as "/glibc-hwcaps/x86-64-v3", best first. Each is tried within a
     * folder before the folder itself. */
    struct search_list subfolders;

    /* A running program's folders, as its linker has expanded them. The first `rpath_count` come
     * from its RPATH, and the rest from the LD_LIBRARY_PATH that it started with. */
    struct search_list running;
    size_t rpath_count;

    const char *library_path; /* LD_LIBRARY_PATH as it is written, for any other program */
    struct search_list defaults;
    struct os_stamp_memo *cache; /* glibc's, which is read into it when it is first needed */
};

/* A file that needs a library, and the one for whose sake it was loaded. The last is the program,
 * or a library that was opened by dlopen. */
struct search_user {
    const char *path, *rpath, *runpath;
    const struct search_user *parent;
};

struct search_place {
    const char *path; /* it need not exist, and lasts only for the visit */
    enum search_step step;
    const struct search_user *owner; /* of the RPATH or RUNPATH */
    bool is_expanded;                /* its folder was written with a $ */
};

/* Returns true to end the search. */
typedef bool search_place_visitor(void *context, const struct search_place *place);

struct search {
    const struct search_rules *rules;
    const char *name;               /* if it holds a slash, it is the only place */
    const struct search_user *user; /* may be NULL */
    search_place_visitor *visit;
    void *context;
};

/* Takes those of the steps that are among the flags. Returns whether a visit ended the search. */
bool search_run(const struct search *search, unsigned steps);

/* musl's dynamic linker is its whole C library, and so never searches for a part of that. */
bool search_musl_provides(const char *name);

/* `text` with $ORIGIN, $LIB and $PLATFORM replaced, for the caller to free. `origin` is the path of
 * the file that holds it, or NULL. NULL if it names something unknown, or memory is short. */
char *search_expand(const struct search_rules *rules, const char *text, const char *origin);

/* Gets a path, which lasts only for the call. Returns true to end the search. */
typedef bool search_visitor(void *context, const char *path);

/* Each entry for `name` in the bytes of glibc's cache, which a zero must follow. */
bool search_cache(const char *cache, size_t size, const char *name, search_visitor *visit,
                  void *context);
