#include "selection.h"

#include "array.h"

void selection_add(struct selection *selection, const char *pattern, bool excludes)
{
    struct selection_item *items = array_grow(selection->items, selection->count, sizeof *items);

    if (!items) {
        report(REPORT_NO_MEMORY, NULL, pattern, NULL);
        return;
    }
    selection->items = items;
    items[selection->count++] = (struct selection_item){.pattern = pattern, .excludes = excludes};
}

/* Devices have names such as "AMD Radeon (radeonsi, navi21)", whose commas end no item. */
static char *end_of_item(char *item)
{
    char *end = item + strcspn(item, ",(");

    while (*end == '(') {
        char *next = end + 1 + strcspn(end + 1, "()");

        if (*next == ')')
            end = next;
        end += 1 + strcspn(end + 1, ",(");
    }
    return end;
}

void selection_parse(struct selection *selection, const char *text)
{
    *selection = (struct selection){0};
    if (!text)
        return;
    selection->words = text_copy(text);
    if (!selection->words)
        report(REPORT_NO_MEMORY, NULL, text, NULL);
    for (char *rest = selection->words; rest && *rest;) {
        char *item = rest;

        rest = end_of_item(item);
        if (*rest)
            *rest++ = '\0';
        item = text_trim(item);
        if (*item == '-')
            selection_add(selection, item + 1, true);
        else if (*item)
            selection_add(selection, item, false);
    }
}

bool selection_is_number(const char *pattern)
{
    return strchr(pattern, ':') && !pattern[strspn(pattern, "0123456789:*")];
}

bool selection_has_number(const char *text)
{
    struct selection selection;
    bool has_number = false;

    selection_parse(&selection, text);
    for (size_t i = 0; i < selection.count; i++)
        has_number |= selection_is_number(selection.items[i].pattern);
    selection_free(&selection);
    return has_number;
}

void selection_free(struct selection *selection)
{
    free(selection->words);
    free(selection->items);
}

static bool is_catch_all(const struct selection_item *item)
{
    return strcmp(item->pattern, "*") == 0;
}

static struct selection_result judge_the_rest(const struct selection *selection)
{
    bool any_included = false;

    for (size_t i = 0; i < selection->count; i++) {
        if (is_catch_all(&selection->items[i]))
            return (struct selection_result){.is_in = !selection->items[i].excludes, .rank = i};
        any_included |= !selection->items[i].excludes;
    }
    return (struct selection_result){.is_in = !any_included};
}

struct selection_result selection_judge(struct selection *selection, selection_matcher *matches,
                                        const void *subject)
{
    struct selection_result result = {.is_in = true, .rank = SIZE_MAX};

    for (size_t i = 0; i < selection->count; i++) {
        struct selection_item *item = &selection->items[i];

        if (is_catch_all(item) || !matches(item->pattern, subject))
            continue;
        item->is_used = result.is_named = true;
        result.is_in &= !item->excludes;
        result.is_exact |= !strpbrk(item->pattern, "*?");
        if (i < result.rank)
            result.rank = i;
    }
    if (result.is_named)
        return result;
    return judge_the_rest(selection);
}

bool selection_is_unused(const struct selection_item *item)
{
    return !item->is_used && !is_catch_all(item);
}

void selection_report_unused(const struct selection *selection, enum report_kind kind,
                             const char *setting, const char *names)
{
    if (!*names)
        names = "none";
    for (size_t i = 0; i < selection->count; i++) {
        if (selection_is_unused(&selection->items[i]))
            report(kind, setting, selection->items[i].pattern, names);
    }
}
