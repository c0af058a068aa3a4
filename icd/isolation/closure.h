/* A library, and what it needs at any depth, found without loading anything.
 *
 * Each member starts as the program's choice: the library that is loaded by that name, or else the
 * file that the dynamic linker would find. Where that lacks a version or a symbol that is needed of
 * it, the driver's own choice takes its place: a file from the RPATH or RUNPATH that asks for it,
 * the driver's folder, the system, or last the program's search path. */
#pragma once

#include "elf_symbols.h"
#include "linux/search.h"
#include "member.h"
#include "selection.h"

/* The caller zeroes it, and may then set the first four. */
struct closure {
    long space;         /* the driver's namespace, once it has one */
    const char *driver; /* its path; closure_add_driver sets this if it is NULL */
    bool is_apart;      /* what loaded libraries need is wanted too */
    struct selection share;

    /* The first that was added, and the rest breadth first. One that is not found is left out. */
    struct member *first;
    size_t count;
    char *lack;    /* the first thing that the program's choice lacked, in words; or NULL */
    bool is_short; /* of memory */

    struct search_process process;
    struct os_stamp_memo cache;
};

/* These return NULL if there is no such library. The first finds a driver as this library would,
 * and reads its file even if it is loaded. The second finds what `caller` opens by dlopen. */
struct member *closure_add_driver(struct closure *closure, const char *name);
struct member *closure_add_opened(struct closure *closure, const char *name,
                                  const struct search_user *caller);

/* Adds whatever is needed and not yet there. The second also replaces what lacks something. */
void closure_walk(struct closure *closure);
void closure_complete(struct closure *closure);

enum closure_choice {
    CLOSURE_SAME_FILE, /* the one that it was loaded from, if that is still there */
    CLOSURE_OWN,       /* the driver's own choice */
    CLOSURE_NEWER,     /* the same, but only if it has a version that the member lacks */
    CLOSURE_UNLOADED,  /* what the linker would find, if that is not the file that is loaded */
};

/* Makes a member private, with another file. False if there is none. */
bool closure_replace(struct closure *closure, struct member *member, enum closure_choice choice);

/* Each is NULL if there is none. `version` may be NULL. */
struct member *closure_member(const struct closure *closure, const char *name);
struct member *closure_definer(const struct closure *closure, const char *symbol,
                               const char *version);

/* Whether a member, or the host, would supply one of `user`'s undefined symbols. */
bool closure_supplies(const struct closure *closure, const struct member *user,
                      const struct elf_symbol *symbol);

/* Drops the members after the first `count`. */
void closure_cut(struct closure *closure, size_t count);
void closure_free(struct closure *closure);
