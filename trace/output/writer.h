/* What one thread needs in order to write records. Only that thread uses it, unless it is idle. */
#pragma once

#include "flights.h"
#include "lasting.h"
#include "record.h"
#include "window.h"

enum {
    WRITER_PLANS = 32
};

/* A zeroed one is ready. */
struct writer {
    struct window window;
    const void *open_entry; /* the output_entry of the begun record that ends the window, or NULL */
    uint64_t now_ns;        /* its thread keeps this up to date */
    uint64_t seq; /* that of its thread's latest call, for a note that comes from within it */
    bool is_in_header;
    bool is_asking; /* what the driver says meanwhile is about the hints' own questions */
    struct flight *flight;
    struct record *spare_records;
    struct json_plan *plans;          /* WRITER_PLANS of them, once one has been needed */
    uint32_t plan_keys[WRITER_PLANS]; /* 0 where there is no plan yet */
    uint32_t chance;
};

/* A record is too large for a small stack, so each thread keeps as many as it has needed at once.
 * NULL if memory is short. */
static inline struct record *writer_borrow(struct writer *writer)
{
    struct record *record = writer->spare_records;

    if (!record)
        return lasting_get(sizeof *record);
    writer->spare_records = record->next_spare;
    return record;
}

static inline void writer_give_back(struct writer *writer, struct record *record)
{
    record->next_spare = writer->spare_records;
    writer->spare_records = record;
}

/* The plan for one kind of JSON record, or NULL if memory is short. `key` is not 0. */
struct json_plan *writer_plan(struct writer *writer, uint32_t key);

/* Leaves the last line as it stands, and lets go of the file without touching it. */
void writer_abandon(struct writer *writer);
