/* One library of a closure: a file that has been read, or an image that is loaded. */
#pragma once

#include "elf_tables.h"
#include "linux/search_order.h"

struct member {
    struct member *next;
    struct search_user file; /* its path is absolute, unless it is loaded in the host */
    struct elf elf;          /* of the loaded image if there is one, and else of the file */
    void *in_host;           /* its handle there, or NULL */
    void *in_space;          /* its handle in the driver's namespace, or that of its stand-in */

    bool is_private;   /* the driver is to have a copy of its own */
    bool is_settled;   /* it is never replaced, and what it needs is no concern of ours */
    bool is_wished;    /* CLSHIM_ISOLATE_SHARE names it */
    bool is_walked;    /* what it needs has been added */
    bool is_checked;   /* and has been searched for better copies */
    bool is_judged;    /* sharing.c has asked whether it is the clash */
    bool is_only_copy; /* outside the folders of any RPATH or RUNPATH */
    char name[];       /* that it is needed by */
};

/* A member that has no library yet; NULL when memory is short. */
struct member *member_new(const char *name, const struct search_user *user);
void member_free(struct member *member);

/* Each gives the member another library, and returns false if it is left as it was. The first takes
 * over `elf` either way. */
bool member_take_file(struct member *member, const char *path, struct elf *elf);

/* What a name or path means in the host, or in a driver's namespace, without loading anything.
 * A stand-in means the host's library. */
bool member_take_from_host(struct member *member, const char *name);
bool member_take_from_space(struct member *member, long space, const char *name);

bool member_is_loaded(const struct member *member);

/* Whether the member is the loaded image with this id. */
bool member_is_image(const struct member *member, const void *id);

/* Whether a process can only have one of it: a part of glibc, this library, an allocator or a
 * sanitizer. */
bool member_is_unique(const struct member *member);
