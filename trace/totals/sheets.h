/* Lays totals out as tables, a line at a time. */
#pragma once

#include "compiler.h"
#include "totals.h"

/* A line has no newline, and holds foreign text as it came. */
struct sheet {
    void (*write)(void *context, const char *line);
    void *context;
};

void sheets_line(const struct sheet *sheet, const char *format, ...) COMPILER_PRINTF(2, 3);

/* These take sorted totals. The first shows the calls; the second the commands and builds. */
void sheets_calls(const struct sheet *sheet, const struct totals *totals);
void sheets_profile(const struct sheet *sheet, const struct totals *totals);

/* Sorts the totals, and writes one process's whole profile. `missed` commands are in no row. */
void sheets_process(const struct sheet *sheet, uint64_t pid, struct totals *totals,
                    uint64_t missed);

/* What to say where a table or a timeline lacks times that could have been had. */
extern const char sheets_advice[];
