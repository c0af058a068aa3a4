/* The device that a launch is replayed on, reached through this loader as a program would. */
#pragma once

#include "api.h"
#include "launches/format/archive.h"

struct bench {
    struct api_table table;
    struct archive archive;
    const char *scratch;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    const char *platform, *name;
    bool is_damaged; /* the last fault was the folder's, not the driver's */
};

extern struct bench bench;

#define CL(name) API_IN(&bench.table, name)

/* Functions of this folder that return a text return NULL, or what went wrong. */
const char *bench_open(void);

/* Takes the launch's own device if that is there, and otherwise the first. */
const char *bench_choose(const struct launch *launch);
bool bench_is_own_device(const struct launch *launch);

/* NULL for success. The words last until the next call. */
const char *bench_failure(const char *function, cl_int status);

/* Passes on what archive.h has said, and notes that the folder is at fault. */
const char *bench_damage(const char *words);
