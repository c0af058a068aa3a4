/* Adds up the records of JSON traces, in memory that does not grow with their number. */
#pragma once

#include "common/json_reader.h"
#include "held_objects.h"
#include "map.h"
#include "totals/sheets.h"

struct open_call {
    char key[48];
    const char *function, *driver, *kernel;
    uint64_t pid, tid;
    struct open_call *previous, *next;
};

/* A zeroed one is empty. */
struct tally {
    struct totals totals;
    uint64_t runs, records;
    bool has_commands, has_times, is_filtered;
    struct held_objects held;

    /* Calls that were begun and not finished, by process and number. */
    struct map open_calls;
    struct open_call *first_open;
    size_t open_count;

    uint64_t last_run; /* a hash of the latest header's */
};

/* Writes a line to `sheet` for each run. False if the record lacks something that it must have. */
bool tally_add(struct tally *tally, struct json_value record, const struct sheet *sheet);

void tally_write(struct tally *tally, const struct sheet *sheet);
