#include "facts.h"

#include "common/console.h"
#include "common/pool.h"
#include "text.h"

#include <stdlib.h>

struct fact *facts_root(void)
{
    static const char *const lists[] = {"findings", "loaders", "drivers", "layers", "settings"};
    static struct fact root;

    if (!root.first) {
        fact_literal(&root, "format", "1");
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            fact_add(&root, lists[i], FACT_LIST);
    }
    return &root;
}

struct fact *fact_add(struct fact *parent, const char *key, enum fact_kind kind)
{
    struct fact *fact = must(calloc(1, sizeof *fact));

    *fact = (struct fact){.kind = kind, .key = key};
    if (parent->last)
        parent->last->next = fact;
    else
        parent->first = fact;
    parent->last = fact;
    return fact;
}

struct fact *fact_member(const struct fact *parent, const char *key)
{
    struct fact *fact = parent->first;

    while (fact && !(key && fact->key && strcmp(fact->key, key) == 0))
        fact = fact->next;
    return fact;
}

void fact_text(struct fact *parent, const char *key, const char *text)
{
    struct fact *fact = fact_member(parent, key);

    if (!fact)
        fact = fact_add(parent, key, FACT_TEXT);
    fact->text = NULL;
    if (text)
        fact->text = must(text_copy(text));
}

void fact_literal(struct fact *parent, const char *key, const char *text)
{
    fact_text(parent, key, text);
    fact_member(parent, key)->kind = FACT_LITERAL;
}

void fact_flag(struct fact *parent, const char *key, bool value)
{
    if (value)
        fact_literal(parent, key, "true");
    else
        fact_literal(parent, key, "false");
}

void fact_strings(struct fact *parent, const char *key, const struct strings *list)
{
    struct fact *fact = fact_add(parent, key, FACT_LIST);

    for (size_t i = 0; i < list->count; i++)
        fact_add(fact, NULL, FACT_TEXT)->text = list->items[i];
}

struct fact *fact_append(struct fact *parent, const char *list)
{
    struct fact *fact = fact_member(parent, list);

    if (!fact)
        fact = fact_add(parent, list, FACT_LIST);
    return fact_add(fact, NULL, FACT_OBJECT);
}

const char *fact_get(const struct fact *parent, const char *key)
{
    const struct fact *fact = fact_member(parent, key);

    if (!fact || !fact->text)
        return "";
    return fact->text;
}

bool fact_is_true(const struct fact *parent, const char *key)
{
    return strcmp(fact_get(parent, key), "true") == 0;
}

struct fact *fact_items(const struct fact *parent, const char *list)
{
    const struct fact *fact = fact_member(parent, list);

    if (!fact)
        return NULL;
    return fact->first;
}

struct strings fact_get_strings(const struct fact *parent, const char *list)
{
    struct strings strings = {0};

    for (const struct fact *item = fact_items(parent, list); item; item = item->next)
        strings_add(&strings, item->text);
    return strings;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void write_fact(struct json_out *out, const struct fact *fact)
{
    switch (fact->kind) {
    case FACT_TEXT:
        json_out_text(out, fact->key, fact->text);
        break;
    case FACT_LITERAL:
        json_out_raw(out, fact->key, fact->text);
        break;
    case FACT_LIST:
        json_out_list(out, fact->key);
        for (const struct fact *item = fact->first; item; item = item->next)
            write_fact(out, item);
        json_out_list_end(out);
        break;
    case FACT_OBJECT:
        json_out_object(out, fact->key);
        for (const struct fact *member = fact->first; member; member = member->next)
            write_fact(out, member);
        json_out_object_end(out);
        break;
    }
}

void facts_print_json(void)
{
    struct json_out out = {0};

    write_fact(&out, facts_root());
    say_json(&out);
}
