/* The options of capture, replay and compare, many of which they share. */
#pragma once

#include "follow.h"

enum request_kind {
    REQUEST_CAPTURE = 1,
    REQUEST_REPLAY = 2,
    REQUEST_COMPARE = REQUEST_CAPTURE | REQUEST_REPLAY,
};

struct request {
    const char *kernel, *launches, *limit, *output;
    struct strings run_words; /* the options for clshim run */
    struct replay replay;
    bool as_json;
    char **operands; /* the program and its arguments, or the folder */
};

/* Returns 0, or the status for wrong usage. */
int request_read(struct request *request, enum request_kind kind, char **args);
