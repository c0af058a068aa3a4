/* What the doctor found, as a tree that is printed as JSON or read back for the report. */
#pragma once

#include "common/string_list.h"

enum fact_kind {
    FACT_OBJECT,
    FACT_LIST,
    FACT_TEXT,
    FACT_LITERAL, /* a number, true or false */
};

struct fact {
    enum fact_kind kind;
    const char *key, *text;
    struct fact *first, *last, *next;
};

/* The whole, with its lists: findings, loaders, drivers, layers and settings. */
struct fact *facts_root(void);

/* `key` is NULL within a list. NULL text is JSON's null. */
struct fact *fact_add(struct fact *parent, const char *key, enum fact_kind kind);
void fact_text(struct fact *parent, const char *key, const char *text);
void fact_literal(struct fact *parent, const char *key, const char *text);
void fact_flag(struct fact *parent, const char *key, bool value);
void fact_strings(struct fact *parent, const char *key, const struct strings *list);

/* A new object at the end of a member list. */
struct fact *fact_append(struct fact *parent, const char *list);

/* A member's text, or ""; whether it is true; the member itself, or a list's first item, or NULL.
 */
const char *fact_get(const struct fact *parent, const char *key);
bool fact_is_true(const struct fact *parent, const char *key);
struct fact *fact_member(const struct fact *parent, const char *key);
struct fact *fact_items(const struct fact *parent, const char *list);
struct strings fact_get_strings(const struct fact *parent, const char *list);

void facts_print_json(void);
