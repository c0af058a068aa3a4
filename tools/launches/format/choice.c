#include "choice.h"

#include "heap.h"
#include "text.h"

enum {
    MOST_DIGITS = 18,
    SAMPLE_STEP = 4,
};

struct fit {
    bool names_any, is_named, is_left_out;
};

static struct fit fit_of(const char *globs, const char *name)
{
    char *copy = text_copy(globs);
    char *rest = copy;
    struct fit fit = {0};

    if (!copy)
        return (struct fit){.names_any = true};
    for (const char *glob; (glob = text_next_item(&rest));) {
        if (*glob == '-') {
            fit.is_left_out |= text_matches(glob + 1, name);
        } else {
            fit.names_any = true;
            fit.is_named |= text_matches(glob, name);
        }
    }
    free(copy);
    return fit;
}

bool choice_has_name(const char *globs, const char *name)
{
    struct fit fit = fit_of(globs, name);

    return (fit.is_named || !fit.names_any) && !fit.is_left_out;
}

bool choice_leaves_out(const char *globs, const char *name)
{
    return fit_of(globs, name).is_left_out;
}

/* 0 if there is none, or it is too long. */
static uint64_t take_number(const char **at)
{
    const char *start = *at;
    size_t digits = strspn(start, "0123456789");

    *at += digits;
    if (!digits || digits > MOST_DIGITS)
        return 0;
    return strtoull(start, NULL, 10);
}

/* Returns whether the range has the right form, and moves past it and its comma. */
static bool take_range(const char **at, uint64_t *first, uint64_t *last)
{
    *first = take_number(at);
    *last = *first;
    if (**at == '-') {
        ++*at;
        *last = UINT64_MAX;
        if (**at && **at != ',')
            *last = take_number(at);
    }
    if ((*at)[0] == ',' && (*at)[1])
        ++*at;
    else if (**at)
        return false;
    return *first && *first <= *last;
}

bool choice_is_ranges(const char *ranges)
{
    for (uint64_t first, last; take_range(&ranges, &first, &last);) {
        if (!*ranges)
            return true;
    }
    return false;
}

bool choice_has_number(const char *ranges, uint64_t number)
{
    for (uint64_t first, last; take_range(&ranges, &first, &last);) {
        if (first <= number && number <= last)
            return true;
    }
    return false;
}

bool choice_is_launches(const char *text)
{
    return strcmp(text, CHOICE_SAMPLE) == 0 || choice_is_ranges(text);
}

bool choice_is_sampled(uint64_t number)
{
    if (number == 1)
        return true;
    while (number && number % SAMPLE_STEP == 0)
        number /= SAMPLE_STEP;
    return number == 2;
}

uint64_t choice_size(const char *text)
{
    static const char units[] = "kmgt";
    uint64_t number = take_number(&text);

    if (strlen(text) != 1)
        return 0;

    const char *unit = strchr(units, text_lower(*text));
    if (!unit)
        return 0;

    int shift = 10 * (int)(unit - units + 1);
    if (number > UINT64_MAX >> shift)
        return 0;
    return number << shift;
}
