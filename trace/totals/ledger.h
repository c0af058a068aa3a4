/* The file in which a process keeps its profile as it goes, so that `clshim run` can print it
 * however the process ends. It is a series of pages, each laid out alike on 32 and 64 bits. */
#pragma once

#include "totals.h"
#include "words.h"

enum {
    LEDGER_FORMAT = 1,
    LEDGER_PAGE_ROWS = 32,
};

struct ledger_row {
    struct totals_sums sums; /* the row is unused while its count is 0 */
    uint64_t kind;
    char driver[72], device[WORDS_LONGEST + 8], name[WORDS_LONGEST + 8];
};

/* Only the first page's head counts. */
struct ledger_page {
    uint64_t format, pid;
    uint64_t missed;     /* commands that were enqueued and are in no row */
    uint64_t is_printed; /* by the process itself */
    struct ledger_row rows[LEDGER_PAGE_ROWS];
};
