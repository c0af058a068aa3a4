/* Sorts out which of a driver's failed attempts on files may matter. Most do not: a search fails in
 * many folders before it succeeds, and many files are optional. */
#pragma once

#include "common/string_list.h"

enum attempt_kind {
    ATTEMPT_OPEN,
    ATTEMPT_LOOK,
    ATTEMPT_CREATE,
    ATTEMPT_RUN,
};

struct attempt {
    const char *path; /* it must last */
    enum attempt_kind kind;
    int error; /* 0 for success */
};

void misses_note(struct attempt attempt);

/* Tells the doctor, latest first. `mapped` are the files that the process had loaded in the end. */
void misses_tell(const struct strings *mapped);
