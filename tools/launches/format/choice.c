#include "choice.h"

#include "heap.h"
#include "text.h"

bool choice_has_name(const char *globs, const char *name)
{
    char *copy = text_copy(globs), *rest = copy;
    const char *glob = copy ? text_next_item(&rest) : NULL;

    while (glob && !text_matches(glob, name))
        glob = text_next_item(&rest);

    bool answer = glob != NULL;
    free(copy);
    return answer;
}

/* 0 if there is none, or it is too long. */
static uint64_t take_number(const char **at)
{
    size_t digits = strspn(*at, "0123456789");
    uint64_t number = digits && digits < 19 ? strtoull(*at, NULL, 10) : 0;

    *at += digits;
    return number;
}

/* Returns whether the range has the right form, and moves past it and its comma. */
static bool take_range(const char **at, uint64_t *first, uint64_t *last)
{
    *first = *last = take_number(at);
    if (**at == '-') {
        ++*at;
        *last = **at && **at != ',' ? take_number(at) : UINT64_MAX;
    }

    bool has_more = (*at)[0] == ',' && (*at)[1];
    *at += has_more;
    return *first && *first <= *last && (has_more || !**at);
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

uint64_t choice_size(const char *text)
{
    static const char units[] = "kmgt";
    uint64_t number = take_number(&text);
    const char *unit = *text && !text[1] ? strchr(units, text_lower(*text)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;

    return unit && number <= UINT64_MAX >> shift ? number << shift : 0;
}
