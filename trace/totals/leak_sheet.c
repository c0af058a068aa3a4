#include "leak_sheet.h"

#include "lasting.h"

enum {
    MOST_LISTED = 16
};

/* The objects of one driver and type. */
struct leak_group {
    const char *driver, *type;
    size_t count, listed;
    uint64_t bytes;
    struct leak largest[MOST_LISTED + 1];
    struct leak_group *next;
};

void leak_sheet_add_origin(struct text *text, const struct leak_origin *origin)
{
    unsigned long long microseconds = origin->at_ns / 1000;

    text_add_format(text, "%s at %llu.%06llu in thread %llu", origin->function,
                    microseconds / 1000000, microseconds % 1000000,
                    (unsigned long long)origin->tid);
}

void leak_sheet_add(struct leak_group **groups, const char *driver, const char *type,
                    const struct leak *leak)
{
    while (*groups && ((*groups)->driver != driver || (*groups)->type != type))
        groups = &(*groups)->next;
    if (!*groups)
        *groups = lasting_get(sizeof **groups);

    struct leak_group *group = *groups;
    if (!group)
        return;

    size_t place = group->listed;
    for (; place && group->largest[place - 1].bytes < leak->bytes; place--)
        group->largest[place] = group->largest[place - 1];
    group->largest[place] = *leak;
    if (group->listed < MOST_LISTED)
        group->listed++;
    group->driver = driver;
    group->type = type;
    group->count++;
    group->bytes += leak->bytes;
}

static void write_leak(const struct sheet *sheet, const struct leak *leak)
{
    char line[320];
    struct text text = TEXT_IN(line);

    if (leak->bytes)
        text_add_format(&text, "%llu bytes, ", (unsigned long long)leak->bytes);
    text_add(&text, "made by ");
    leak_sheet_add_origin(&text, &leak->made);
    sheets_line(sheet, "#   %s: %s", leak->label, text_string(&text));
}

static void write_group(const struct sheet *sheet, const struct leak_group *group)
{
    char names[(MOST_LISTED + 1) * sizeof group->largest[0].label];
    struct text text = TEXT_IN(names);

    for (size_t i = 0; i < group->listed; i++)
        text_add_format(&text, " %s", group->largest[i].label);
    if (group->listed < group->count)
        text_add(&text, " ...");
    sheets_line(sheet, "never released: [%s] %zu %s:%s", group->driver, group->count, group->type,
                text_string(&text));
    for (size_t i = 0; i < group->listed; i++)
        write_leak(sheet, &group->largest[i]);
    if (group->bytes && group->count > 1)
        sheets_line(sheet, "#   %llu bytes in all", (unsigned long long)group->bytes);
}

void leak_sheet_write(const struct sheet *sheet, struct leak_group *groups)
{
    while (groups) {
        struct leak_group **largest = &groups;

        for (struct leak_group **link = &groups; *link; link = &(*link)->next) {
            if ((*link)->bytes > (*largest)->bytes)
                largest = link;
        }
        write_group(sheet, *largest);
        *largest = (*largest)->next;
    }
}
