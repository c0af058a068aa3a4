/* Sorts out which of a driver's failed system calls may matter. Most do not: a search fails in many
 * folders before it succeeds, and many files are optional. */
#pragma once

#include "barriers.h"
#include "map.h"

enum attempt_kind {
    ATTEMPT_OPEN,
    ATTEMPT_LOOK,
    ATTEMPT_CREATE,
    ATTEMPT_RUN,
    ATTEMPT_CALL,    /* any other call that was refused */
    ATTEMPT_ADDRESS, /* a mapping that did not get the address that it asked for */
};

struct attempt {
    const char *subject; /* a path, a call's name or an address; it must last */
    enum attempt_kind kind;
    int error; /* 0 for success */
    struct barrier barrier;
};

/* A zeroed one is empty. */
struct attempts {
    struct attempt *failures;
    size_t failure_count;
    struct map paths_had, names_had;
    struct strings libraries_opened;
};

enum miss_kind {
    MISS_UNLOADABLE, /* a library that is there, and does not load */
    MISS_LIBRARY,
    MISS_PROGRAM,
    MISS_CREATE,
    MISS_OPEN,
    MISS_CALL,
    MISS_ADDRESS,
    MISS_KINDS,
};

struct miss {
    enum miss_kind kind;
    const char *name;
    int error;
    const char *why; /* in the system's words, or "" */
    struct barrier barrier;
};

struct misses {
    struct miss *items;
    size_t count;
};

void misses_note(struct attempts *attempts, struct attempt attempt);

/* The latest few of each kind, latest first. */
struct misses misses_sift(struct attempts *attempts);

/* The first of a kind, or NULL. */
const struct miss *misses_first(const struct misses *misses, enum miss_kind kind);

/* Those that are not also among `usual`, where names may differ as temporary files' do. */
struct misses misses_beyond(const struct misses *misses, const struct misses *usual);
