#include "facts.h"

#include "common/pool.h"
#include "text.h"

#include <stdio.h>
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
    fact->text = text ? must(text_copy(text)) : NULL;
}

void fact_literal(struct fact *parent, const char *key, const char *text)
{
    fact_text(parent, key, text);
    fact_member(parent, key)->kind = FACT_LITERAL;
}

void fact_flag(struct fact *parent, const char *key, bool value)
{
    fact_literal(parent, key, value ? "true" : "false");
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

    return fact_add(fact ? fact : fact_add(parent, list, FACT_LIST), NULL, FACT_OBJECT);
}

const char *fact_get(const struct fact *parent, const char *key)
{
    const struct fact *fact = fact_member(parent, key);

    return fact && fact->text ? fact->text : "";
}

bool fact_is_true(const struct fact *parent, const char *key)
{
    return strcmp(fact_get(parent, key), "true") == 0;
}

struct fact *fact_items(const struct fact *parent, const char *list)
{
    const struct fact *fact = fact_member(parent, list);

    return fact ? fact->first : NULL;
}

struct strings fact_get_strings(const struct fact *parent, const char *list)
{
    struct strings strings = {0};

    for (const struct fact *item = fact_items(parent, list); item; item = item->next)
        strings_add(&strings, item->text);
    return strings;
}

static void print_string(const char *string)
{
    putchar('"');
    for (const char *end = string + strlen(string); string < end;) {
        char character[8];
        struct text text = TEXT_IN(character);

        string += text_add_quoted(&text, string, (size_t)(end - string), true);
        printf("%s", text_string(&text));
    }
    putchar('"');
}

static void print_fact(const struct fact *fact, int depth) /* NOLINT(misc-no-recursion) */
{
    printf("%*s", 2 * depth, "");
    if (fact->key)
        printf("\"%s\": ", fact->key);
    if (fact->kind == FACT_TEXT && fact->text) {
        print_string(fact->text);
    } else if (fact->kind >= FACT_TEXT) {
        printf("%s", fact->text ? fact->text : "null");
    } else {
        putchar(fact->kind == FACT_LIST ? '[' : '{');
        for (const struct fact *item = fact->first; item; item = item->next) {
            printf("%s\n", item == fact->first ? "" : ",");
            print_fact(item, depth + 1);
        }
        if (fact->first)
            printf("\n%*s", 2 * depth, "");
        putchar(fact->kind == FACT_LIST ? ']' : '}');
    }
}

void facts_print_json(void)
{
    print_fact(facts_root(), 0);
    putchar('\n');
}
