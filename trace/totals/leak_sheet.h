/* Lists objects that were never released, by driver and type, the largest first. */
#pragma once

#include "sheets.h"
#include "text.h"

/* The call that made an object. The time is since the trace's start. */
struct leak_origin {
    const char *function;
    uint64_t at_ns, tid;
};

struct leak {
    char label[96];
    uint64_t bytes;
    struct leak_origin made;
};

struct leak_group;

/* `*groups` starts as NULL. Equal names must have equal addresses, and last. */
void leak_sheet_add(struct leak_group **groups, const char *driver, const char *type,
                    const struct leak *leak);

void leak_sheet_write(const struct sheet *sheet, struct leak_group *groups);

/* "clCreateBuffer at 0.001234 in thread 7", with the time as the trace's lines have it. */
void leak_sheet_add_origin(struct text *text, const struct leak_origin *origin);
