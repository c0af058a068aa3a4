/* A comma list that selects, orders and excludes, such as "nvidia,*,-mesa". */
#pragma once

#include "report.h"

#include <stdint.h>

struct selection_item {
    const char *pattern;
    bool excludes, is_used;
};

struct selection {
    char *words;
    struct selection_item *items;
    size_t count;
};

struct selection_result {
    bool is_in;
    bool is_named; /* by something other than a bare `*` */
    bool is_exact; /* by a pattern without wildcards */
    size_t rank;   /* lower comes first */
};

typedef bool selection_matcher(const char *pattern, const void *subject);

/* `text` may be NULL, which lets everything in. */
void selection_parse(struct selection *selection, const char *text);

/* Whether a pattern, or any item of a list that may be NULL, is a device's number such as 1:0. */
bool selection_is_number(const char *pattern);
bool selection_has_number(const char *text);

/* Adds one item to a selection that was parsed or zeroed. The pattern is not copied. */
void selection_add(struct selection *selection, const char *pattern, bool excludes);
void selection_free(struct selection *selection);

/* An exclusion beats an inclusion. A bare `*` or `-*` covers what no other item matches; without
 * one, the rest is out if anything is included by name. */
struct selection_result selection_judge(struct selection *selection, selection_matcher *matches,
                                        const void *subject);

/* Whether the item has matched nothing so far, and was meant to. */
bool selection_is_unused(const struct selection_item *item);

/* Reports each item that has matched nothing, with the names that exist. */
void selection_report_unused(const struct selection *selection, enum report_kind kind,
                             const char *setting, const char *names);
