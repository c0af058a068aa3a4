/* Where this process's own dynamic linker looks for a library. search_order.h has the order, and
 * this supplies the facts. */
#pragma once

#include "search_order.h"

struct search_process {
    struct search_rules rules;
    void *folders; /* what the rules point into */
    const char **names;
};

/* The rules by which it searches on behalf of `user`: the file of a loaded library, "" for the
 * program, or NULL for this library. What it cannot learn is left out. The caller frees the memo's
 * data after search_process_end. */
void search_process_begin(struct search_process *process, const char *user,
                          struct os_stamp_memo *memo);

/* The same for a file that is not loaded yet, which search_run is then given as its user. */
void search_process_begin_for_file(struct search_process *process, struct os_stamp_memo *memo);

void search_process_end(struct search_process *process);

/* Visits each path that it would try for a bare name, in order. Returns whether a visit ended the
 * search. */
bool search_library(const char *name, const char *user, struct os_stamp_memo *memo,
                    search_visitor *visit, void *context);
