#include "filter.h"

#include "array.h"
#include "call.h"
#include "report.h"
#include "roster.h"

struct rule {
    const char *glob;
    bool excludes, is_for_drivers;
};

static char *words;
static struct rule *rules;
static size_t rule_count;
static bool only_errors;

static bool matches_a_function(const char *glob)
{
    for (size_t i = 0; i < TRACE_FUNCTION_COUNT; i++) {
        if (text_matches(glob, trace_functions[i].name))
            return true;
    }
    return false;
}

static void add_rule(const char *item)
{
    struct rule rule = {.glob = item + (*item == '-'), .excludes = *item == '-'};
    struct rule *grown = array_grow(rules, rule_count, sizeof rule);

    rule.is_for_drivers = text_matches("driver:*", rule.glob);
    if (rule.is_for_drivers)
        rule.glob += strlen("driver:");
    else if (!matches_a_function(rule.glob))
        report(REPORT_FILTER_UNUSED, NULL, item, "function");
    if (grown)
        (rules = grown)[rule_count++] = rule;
    else
        report(REPORT_NO_MEMORY, "CLSHIM_TRACE_FILTER", item, NULL);
}

void filter_start(const char *text)
{
    char *rest = words = text ? text_copy(text) : NULL;

    for (const char *item; rest && (item = text_next_item(&rest));) {
        if (text_equal_any_case(item, "errors"))
            only_errors = true;
        else
            add_rule(item);
    }
}

void filter_check_drivers(void)
{
    size_t count;
    struct vendor **vendors = roster_list(&count);

    for (size_t i = 0; i < rule_count; i++) {
        bool is_used = !rules[i].is_for_drivers || text_matches(rules[i].glob, "loader");

        for (size_t k = 0; k < count && !is_used; k++)
            is_used = text_matches(rules[i].glob, vendors[k]->driver->tag);
        if (!is_used)
            report(REPORT_FILTER_UNUSED, NULL, rules[i].glob, "driver");
    }
}

static bool shows(const char *name, bool is_driver)
{
    bool is_named = false, others_are_named = false;

    for (size_t i = 0; i < rule_count; i++) {
        if (rules[i].is_for_drivers != is_driver)
            continue;

        bool matches = text_matches(rules[i].glob, name);
        if (matches && rules[i].excludes)
            return false;
        is_named |= matches;
        others_are_named |= !rules[i].excludes;
    }
    return is_named || !others_are_named;
}

bool filter_shows_function(const char *name)
{
    return shows(name, false);
}

bool filter_shows_driver(const char *tag)
{
    return shows(tag, true);
}

bool filter_wants_only_errors(void)
{
    return only_errors;
}
