/* Which bytes of one allocation may not be set. A zeroed list says that all are set, and a list
 * that runs out of memory or gets too long falls back to that. The caller does any locking. */
#pragma once

#include "common/json_writer.h"

struct unset_run {
    size_t offset, size;

    /* 0 if nothing has written the bytes. Otherwise they are as the launch with this index in the
     * folder left those at `from` in one of its pieces of memory. */
    uint64_t launch;
    size_t piece, from;
};

struct unset {
    struct unset_run *runs; /* sorted, and apart */
    size_t count;
};

/* A copy of a range, with offsets from its start. The caller clears it. */
struct unset unset_part(const struct unset *list, size_t offset, size_t size);

/* Gives a range the state of `part`, whose offsets are from the start of that range. */
void unset_replace(struct unset *list, size_t offset, size_t size, struct unset part);

void unset_clear(struct unset *list);

/* Adds the members `unset` and `left_by`, unless they would be empty. */
void unset_describe(const struct unset *list, struct json_out *out);
