/* Adds up calls, commands and builds. The library and `clshim report` share it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Programs with a later number than this share a row, under the name below. */
enum {
    TOTALS_MOST_BUILDS = 256
};

extern const char totals_other_programs[];

enum totals_kind {
    TOTALS_CALL,
    TOTALS_COMMAND,
    TOTALS_BUILD,
};

/* A launch's shape. Other commands have no dimensions. */
struct work_sizes {
    uint64_t dimensions;
    uint64_t global[3], local[3]; /* the second is zeros if the driver chose */
};

/* Every member has 64 bits, since ledger.h stores it. */
struct totals_sums {
    uint64_t count, errors, total_ns, worst_ns, bytes;
    uint64_t untimed, by_host; /* of `count`: those with no time, and those timed by the host */
    uint64_t sizes_vary;
    struct work_sizes sizes; /* of the worst */
};

struct totals_row {
    /* The key. Equal names must have equal addresses, and last. Only a command has a device. */
    enum totals_kind kind;
    const char *driver, *device, *name;

    struct totals_sums sums;
    struct ledger_row *copy; /* for whoever keeps one */
    struct totals_row *next, *same_bucket;
};

/* A zeroed one is empty. One thread at a time may use it. */
struct totals {
    struct totals_row *first, **buckets;
    size_t count;
};

/* Adds `sample` to the row with its key, and returns that row; or NULL if memory is short. */
struct totals_row *totals_add(struct totals *totals, const struct totals_row *sample);

/* Puts the list in order: by kind, driver and device, and then the longest total first. */
void totals_sort(struct totals *totals);
