/* The options of capture, replay, compare and check, many of which they share. */
#pragma once

#include "follow.h"
#include "launches/verdict/comparison.h"

enum request_kind {
    REQUEST_CAPTURE = 1,
    REQUEST_REPLAY = 2,
    REQUEST_COMPARE = 4,
    REQUEST_CHECK = 8,
};

/* An option that was not given is NULL, or has its default. */
struct request {
    const char *kernel, *launches, *limit, *output, *export_to;
    struct strings run_words; /* for clshim run; `place` has --drivers and --devices as well */
    struct strings ignored;   /* the values of --ignore, unexamined */
    struct follow_place place;
    struct tolerance tolerance;
    bool as_json, is_whole, is_profiled;

    /* One of the two: a program with its arguments, or as many captures as the command takes. */
    char **operands;
    struct strings folders;
};

/* Returns 0, or the status for wrong usage. */
int request_read(struct request *request, enum request_kind kind, char **args);
