#include "conditions.h"

#include "text.h"

#include <stdlib.h>

enum {
    DEEPEST_EXPRESSION = 64
};

static enum macros_truth both(enum macros_truth one, enum macros_truth other)
{
    if (one < other)
        return one;
    return other;
}

static enum macros_truth opposite(enum macros_truth truth)
{
    return (enum macros_truth)(MACROS_YES - truth);
}

static enum macros_truth either(enum macros_truth one, enum macros_truth other)
{
    return opposite(both(opposite(one), opposite(other)));
}

struct value {
    bool is_known;
    unsigned long long number;
};

struct reader {
    const struct macros *macros;
    const char *at;
    unsigned depth;
    bool has_failed;
};

static enum macros_truth truth_of(struct value value)
{
    if (!value.is_known)
        return MACROS_MAYBE;
    if (value.number)
        return MACROS_YES;
    return MACROS_NO;
}

static struct value value_of(enum macros_truth truth)
{
    return (struct value){truth != MACROS_MAYBE, truth == MACROS_YES};
}

static bool take(struct reader *reader, const char *sign)
{
    const char *next = directives_after_space(reader->at);

    if (!text_starts_with(next, sign))
        return false;
    reader->at = next + strlen(sign);
    return true;
}

static struct value read_word(struct reader *reader)
{
    struct span word = directives_next_token(&reader->at);

    if (span_is(word, "defined")) {
        bool has_parentheses = take(reader, "(");

        word = directives_next_token(&reader->at);
        reader->has_failed |= has_parentheses && !take(reader, ")");
        return value_of(macros_is_defined(reader->macros, word));
    }
    if (*word.start >= '0' && *word.start <= '9')
        return (struct value){true, strtoull(word.start, NULL, 0)};

    char first = text_lower(*word.start);
    reader->has_failed |= first != '_' && (first < 'a' || first > 'z');
    if (span_is(word, "true"))
        return value_of(MACROS_YES);
    return (struct value){macros_is_defined(reader->macros, word) == MACROS_NO, 0};
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_EXPRESSION limits the depth. */
static struct value read_either(struct reader *reader);

static struct value read_operand(struct reader *reader)
{
    struct value value = {0};

    if (++reader->depth > DEEPEST_EXPRESSION) {
        reader->has_failed = true;
    } else if (take(reader, "!")) {
        value = value_of(opposite(truth_of(read_operand(reader))));
    } else if (take(reader, "(")) {
        value = read_either(reader);
        reader->has_failed |= !take(reader, ")");
    } else {
        value = read_word(reader);
    }
    reader->depth--;
    return value;
}

static struct value read_comparison(struct reader *reader)
{
    static const struct {
        const char *sign;
        bool if_less, if_equal, if_greater;
    } signs[] = {
        {"==", false, true, false}, {"!=", true, false, true}, {"<=", true, true, false},
        {">=", false, true, true},  {"<", true, false, false}, {">", false, false, true},
    };
    struct value left = read_operand(reader);

    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!take(reader, signs[i].sign))
            continue;

        struct value right = read_operand(reader);
        bool holds = signs[i].if_equal;
        if (left.number < right.number)
            holds = signs[i].if_less;
        else if (left.number > right.number)
            holds = signs[i].if_greater;
        return (struct value){left.is_known && right.is_known, holds};
    }
    return left;
}

static struct value read_both(struct reader *reader)
{
    struct value value = read_comparison(reader);

    while (take(reader, "&&"))
        value = value_of(both(truth_of(value), truth_of(read_comparison(reader))));
    return value;
}

static struct value read_either(struct reader *reader)
{
    struct value value = read_both(reader);

    while (take(reader, "||"))
        value = value_of(either(truth_of(value), truth_of(read_both(reader))));
    return value;
}
/* NOLINTEND(misc-no-recursion) */

static enum macros_truth evaluate(const struct macros *macros, struct span expression)
{
    char *text = macros_expand(macros, expression, MACROS_YES);
    struct reader reader = {.macros = macros, .at = text};

    if (!text)
        return MACROS_MAYBE;

    enum macros_truth truth = truth_of(read_either(&reader));
    if (reader.has_failed || *directives_after_space(reader.at))
        truth = MACROS_MAYBE;
    free(text);
    return truth;
}

static enum macros_truth truth_of_branch(const struct macros *macros, struct span word,
                                         struct span rest)
{
    const char *at = rest.start;

    if (span_is(word, "else"))
        return MACROS_YES;
    if (span_is(word, "ifdef"))
        return macros_is_defined(macros, directives_next_token(&at));
    if (span_is(word, "ifndef"))
        return opposite(macros_is_defined(macros, directives_next_token(&at)));
    return evaluate(macros, rest);
}

enum macros_truth conditions_truth(const struct conditions *conditions)
{
    if (!conditions->depth)
        return MACROS_YES;
    return conditions->levels[conditions->depth - 1].is_read;
}

bool conditions_follow(struct conditions *conditions, const struct macros *macros, struct span word,
                       struct span rest)
{
    bool opens = span_is(word, "if") || span_is(word, "ifdef") || span_is(word, "ifndef");
    bool goes_on = conditions->depth && (span_is(word, "elif") || span_is(word, "else"));

    if (goes_on || (conditions->depth && span_is(word, "endif")))
        conditions->depth--;
    if (!opens && !goes_on)
        return true;
    if (conditions->depth == CONDITIONS_DEEPEST)
        return false;

    struct conditions_level *level = &conditions->levels[conditions->depth];
    enum macros_truth holds = truth_of_branch(macros, word, rest);
    if (opens)
        level->is_behind = MACROS_NO;
    level->is_read = both(conditions_truth(conditions), both(holds, opposite(level->is_behind)));
    level->is_behind = either(level->is_behind, holds);
    conditions->depth++;
    return true;
}
