#include "traits.h"

#include "elements.h"
#include "heap.h"
#include "map.h"
#include "tokens.h"

enum {
    LONGEST_NAME = 255
};

/* The text that gives a name its meaning: a macro's, or a declaration outside any function. */
struct definition {
    const char *start, *end;
    bool is_macro, is_reached;
    struct definition *same_name, *next, *next_to_read;
    char name[];
};

struct reading {
    struct map names;
    struct definition *all, *to_read;
    bool is_unclear; /* brackets do not pair up, or memory ran short */
    struct traits traits;
};

static struct definition *define(struct reading *reading, struct span name, const char *start)
{
    struct definition *definition = heap_zeroed(1, sizeof *definition + name.length + 1);

    if (!definition) {
        reading->is_unclear = true;
        return NULL;
    }
    memcpy(definition->name, name.start, name.length);
    definition->start = start;
    definition->next = reading->all;
    reading->all = definition;

    struct definition *first = map_get_name(&reading->names, definition->name);
    if (first) {
        definition->same_name = first->same_name;
        first->same_name = definition;
    } else if (!map_put_name(&reading->names, definition->name, definition)) {
        reading->is_unclear = true;
    }
    return definition;
}

/* `at` is the start of its name. */
static void define_macro(struct reading *reading, const char *at, const char *end)
{
    struct span name = tokens_next(&at, end, true);
    struct definition *macro = define(reading, name, at);

    if (!macro)
        return;
    macro->end = end;
    macro->is_macro = true;
}

static void index_options(struct reading *reading, const char *options)
{
    struct span option, folder;

    while (directives_next_option(&options, &option, &folder)) {
        if (span_is(option, "-D") && directives_next_option(&options, &option, &folder))
            define_macro(reading, option.start, options);
        else if (tokens_starts_with(option, "-D"))
            define_macro(reading, option.start + 2, options);
    }
}

static void index_directive(struct reading *reading, struct span directive)
{
    const char *at = directive.start + 1, *end = directive.start + directive.length;

    if (span_is(tokens_next(&at, end, true), "define"))
        define_macro(reading, at, end);
}

static bool is_declared_by(struct span name, struct span next)
{
    return tokens_is_name(name) && tokens_is_one_of(next, "(;,=[{") &&
           !tokens_starts_with(name, "__attr") && !span_is(name, "struct") &&
           !span_is(name, "union");
}

/* The definitions that have no end yet are the newest, but for macros among them. */
static void end_declaration(struct reading *reading, const struct definition *older,
                            const char *end)
{
    for (struct definition *each = reading->all; each != older; each = each->next) {
        if (!each->end)
            each->end = end;
    }
}

/* A name and parentheses without a type before them can only be a macro, which may declare
 * anything. All such are filed under the empty name. `at` follows the opening parenthesis. */
static void index_invocation(struct reading *reading, struct span name, const char *at,
                             const char *end)
{
    struct definition *invocation = define(reading, (struct span){"", 0}, name.start);
    struct span token;

    for (long depth = 1; depth && (token = tokens_next(&at, end, false)).length;)
        depth += span_is(token, "(") - span_is(token, ")");
    if (invocation)
        invocation->end = at;
}

/* A declaration ends with a semicolon, or with the body that follows a function's parameters. */
static void index_source(struct reading *reading, const char *at)
{
    const char *start = at, *end = at + strlen(at);
    const struct definition *older = reading->all;
    struct span token, last = {"", 0}, before_last = last;
    bool is_function = false;
    long depth = 0;

    while ((token = tokens_next(&at, end, false)).length) {
        if (*token.start == '#') {
            index_directive(reading, token);
            continue;
        }
        if (!depth && is_declared_by(last, token))
            define(reading, last, start);
        if (!depth && span_is(token, "(") && tokens_is_name(last) &&
            (!before_last.length || tokens_is_one_of(before_last, ";})")))
            index_invocation(reading, last, at, end);
        if (!depth && span_is(token, "{"))
            is_function = span_is(last, ")");
        depth += tokens_is_one_of(token, "{(") - tokens_is_one_of(token, "})");
        reading->is_unclear |= depth < 0;
        if (!depth && (span_is(token, ";") || (span_is(token, "}") && is_function))) {
            end_declaration(reading, older, at);
            older = reading->all;
            start = at;
        }
        before_last = last;
        last = token;
    }
    end_declaration(reading, older, end);
    reading->is_unclear |= depth != 0;
}

/* Returns whether the name has a definition. */
static bool reach(struct reading *reading, const char *name)
{
    struct definition *first = map_get_name(&reading->names, name);

    for (struct definition *each = first; each && !each->is_reached; each = each->same_name) {
        each->is_reached = true;
        each->next_to_read = reading->to_read;
        reading->to_read = each;
    }
    return first != NULL;
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        if (text_starts_with(name, *prefixes))
            return true;
    }
    return false;
}

static void read_name(struct reading *reading, struct span token)
{
    static const char *const with_floats[] = {
        "convert_float", "convert_double", "convert_half", "as_float",     "as_double",
        "as_half",       "read_imagef",    "read_imageh",  "write_imagef", "write_imageh",
        "vload_half",    "vloada_half",    NULL,
    };
    static const char *const with_bits[] = {"as_float", "as_int", "as_uint", "as_uchar", NULL};
    struct traits *traits = &reading->traits;
    char name[LONGEST_NAME + 1];
    struct text text = TEXT_IN(name);
    struct element type;

    text_add_bytes(&text, token.start, token.length);
    reach(reading, text_string(&text));
    if (elements_of_type(name, &type) && type.class == ELEMENT_FLOAT) {
        traits->uses_floats = true;
        traits->uses_doubles |= type.size == sizeof(double);
    }
    traits->uses_floats |= starts_with_any(name, with_floats);
    traits->reinterprets |= starts_with_any(name, with_bits) || strcmp(name, "union") == 0;
}

/* Follows where statements start, to tell a call whose result is dropped. */
struct statements {
    uint64_t
        conditions; /* a bit for each open parenthesis: whether it is that of an if or a loop */
    bool is_at_start;
};

static void follow_statements(struct statements *statements, struct span last, struct span token)
{
    statements->is_at_start = tokens_is_one_of(token, ";{}") || span_is(token, "else");
    if (span_is(token, "(")) {
        statements->conditions <<= 1;
        statements->conditions |=
            span_is(last, "if") || span_is(last, "for") || span_is(last, "while");
    } else if (span_is(token, ")")) {
        statements->is_at_start = statements->conditions & 1;
        statements->conditions >>= 1;
    }
}

/* A macro may give an atomic function another name, and so has no parenthesis after it. */
static bool is_atomic(struct span token, const char *rest, bool is_in_macro)
{
    if (!tokens_starts_with(token, "atomic_") && !tokens_starts_with(token, "atom_"))
        return false;
    return is_in_macro || *directives_after_space(rest) == '(';
}

static void read_code(struct reading *reading, const char *at, const char *end, bool is_macro)
{
    struct traits *traits = &reading->traits;
    struct statements statements = {0};
    struct span token, last = {0};

    while ((token = tokens_next(&at, end, is_macro)).length) {
        if (tokens_is_name(token))
            read_name(reading, token);
        if (is_atomic(token, at, is_macro)) {
            traits->has_atomics = true;
            traits->uses_atomic_results |= !statements.is_at_start;
        }
        traits->uses_floats |= tokens_is_real_number(token);
        traits->reinterprets |= span_is(last, "*") && span_is(token, ")");
        follow_statements(&statements, last, token);
        last = token;
    }
}

/* Read as a macro's text, a source includes what its directives hold. */
static void read_everything(struct reading *reading, const struct traits_program *program)
{
    for (size_t i = 0; i < program->source_count; i++)
        read_code(reading, program->sources[i], strchr(program->sources[i], '\0'), true);
}

struct traits traits_of_kernel(const struct traits_program *program, const char *kernel)
{
    struct reading reading = {0};

    for (size_t i = 0; i < program->option_count; i++)
        index_options(&reading, program->options[i]);
    for (size_t i = 0; i < program->source_count; i++)
        index_source(&reading, program->sources[i]);
    if (!reach(&reading, kernel) || reading.is_unclear)
        read_everything(&reading, program);
    reach(&reading, "");
    while (reading.to_read) {
        const struct definition *definition = reading.to_read;

        reading.to_read = definition->next_to_read;
        read_code(&reading, definition->start, definition->end, definition->is_macro);
    }
    map_clear(&reading.names);
    while (reading.all) {
        struct definition *next = reading.all->next;

        free(reading.all);
        reading.all = next;
    }
    return reading.traits;
}
