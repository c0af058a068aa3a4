#include "macros.h"

#include "heap.h"
#include "text.h"

enum {
    LONGEST_NAME = 256,
    LONGEST_TEXT = 16 * 1024,
    MOST_CALLS = 128, /* in one expansion, which also stops a macro that names itself */
    MOST_ARGUMENTS = 16,
};

struct macro {
    struct macro *next;
    enum macros_truth is_defined;
    char *definition; /* all that follows the name; NULL if there may be several */
    char name[];
};

static struct macro *find(const struct macros *macros, struct span name)
{
    char copy[LONGEST_NAME];
    struct text text = TEXT_IN(copy);

    text_add_bytes(&text, name.start, name.length);
    return map_get_name(&macros->by_name, text_string(&text));
}

enum macros_truth macros_is_defined(const struct macros *macros, struct span name)
{
    static const char *const compilers_own[] = {"_", "cl_", "CL_", "CLK_", "FP_", "POCL_"};
    const struct macro *macro = find(macros, name);

    if (macro)
        return macro->is_defined;
    for (size_t i = 0; i < COUNT_OF(compilers_own); i++) {
        if (text_starts_with(name.start, compilers_own[i]))
            return MACROS_MAYBE;
    }
    return MACROS_NO;
}

/* NULL if memory is short. */
static struct macro *entry_for(struct macros *macros, struct span name)
{
    struct macro *macro = find(macros, name);

    if (macro)
        return macro;
    macro = heap_zeroed(1, sizeof *macro + name.length + 1);
    if (!macro) {
        macros->has_failed = true;
        return NULL;
    }
    memcpy(macro->name, name.start, name.length);
    macro->is_defined = macros_is_defined(macros, name);
    macro->next = macros->all;
    macros->all = macro;
    if (!map_put_name(&macros->by_name, macro->name, macro))
        macros->has_failed = true;
    return macro;
}

void macros_define(struct macros *macros, struct span line, enum macros_truth truth)
{
    if (truth == MACROS_NO || !line.length)
        return;

    const char *at = line.start;
    struct macro *macro = entry_for(macros, directives_next_token(&at));
    if (!macro)
        return;

    struct span definition = {at, (size_t)(line.start + line.length - at)};
    bool is_the_only_one = truth == MACROS_YES || macro->is_defined == MACROS_NO ||
                           (macro->definition && span_is(definition, macro->definition));
    free(macro->definition);
    macro->definition = NULL;
    if (is_the_only_one)
        macro->definition = text_copy_bytes(definition.start, definition.length);
    if (truth > macro->is_defined)
        macro->is_defined = truth;
}

void macros_undefine(struct macros *macros, struct span line, enum macros_truth truth)
{
    const char *at = line.start;
    struct macro *macro = entry_for(macros, directives_next_token(&at));

    if (macro && truth == MACROS_YES)
        macro->is_defined = MACROS_NO;
    else if (macro && truth == MACROS_MAYBE && macro->is_defined == MACROS_YES)
        macro->is_defined = MACROS_MAYBE;
}

/* Writes NAME=VALUE as it would follow #define. */
static void write_option(struct text *line, struct span word)
{
    bool has_value = false;

    if (word.length >= 2 && word.start[0] == '"')
        word = (struct span){word.start + 1, word.length - 2};
    for (size_t i = 0; i < word.length; i++) {
        if (word.start[i] == '=' && !has_value) {
            text_add_char(line, ' ');
            has_value = true;
        } else if (word.start[i] != '\\' || word.start[i + 1] != '"') {
            text_add_char(line, word.start[i]);
        }
    }
    if (!has_value)
        text_add(line, " 1");
    text_string(line);
}

void macros_take_options(struct macros *macros, const char *options)
{
    for (struct span option, folder; directives_next_option(&options, &option, &folder);) {
        bool defines = text_starts_with(option.start, "-D");

        if (!defines && !text_starts_with(option.start, "-U"))
            continue;

        struct span word = {option.start + 2, option.length - 2};
        if (!word.length)
            directives_next_option(&options, &word, &folder);

        size_t room = word.length + strlen(" 1");
        struct text line = {heap_get(room + 1), 0, room};
        if (!line.data) {
            macros->has_failed = true;
            return;
        }
        write_option(&line, word);
        if (defines)
            macros_define(macros, (struct span){line.data, line.length}, MACROS_YES);
        else
            macros_undefine(macros, (struct span){line.data, line.length}, MACROS_YES);
        free(line.data);
    }
}

struct expansion {
    const struct macros *macros;
    enum macros_truth least;
    unsigned calls;
    bool has_failed;
};

struct list {
    struct span items[MOST_ARGUMENTS];
    size_t count;
};

/* Reads parameters or arguments, from just after their opening parenthesis. */
static bool read_list(const char **at, struct list *list)
{
    const char *start = *at;
    unsigned depth = 0;

    for (list->count = 0; list->count < MOST_ARGUMENTS;) {
        struct span token = directives_next_token(at);
        bool closes = span_is(token, ")");

        if (!token.length)
            return false;
        if (!depth && (closes || span_is(token, ","))) {
            start = directives_after_space(start);
            list->items[list->count++] = (struct span){start, (size_t)(token.start - start)};
            start = *at;
        }
        if (closes && !depth)
            return true;
        if (closes)
            depth--;
        else if (span_is(token, "("))
            depth++;
    }
    return false;
}

/* Adds the tokens of a text, with one blank where it has any between them. */
static void add_tokens(struct text *out, struct span text)
{
    const char *at = text.start;

    for (bool is_first = true;; is_first = false) {
        const char *before = at;
        struct span token = directives_next_token(&at);

        if (!token.length || token.start >= text.start + text.length)
            return;
        if (!is_first && token.start != before)
            text_add_char(out, ' ');
        text_add_bytes(out, token.start, token.length);
    }
}

/* NULL unless the token is a parameter. */
static const struct span *argument_for(struct span token, const struct list *parameters,
                                       const struct list *arguments)
{
    for (size_t i = 0; i < parameters->count; i++) {
        const char *at = parameters->items[i].start;
        struct span name = directives_next_token(&at);

        if (name.length == token.length && memcmp(name.start, token.start, name.length) == 0)
            return &arguments->items[i];
    }
    return NULL;
}

static bool is_at_paste(const char *at)
{
    return text_starts_with(directives_after_space(at), "##");
}

/* NOLINTBEGIN(misc-no-recursion): MOST_CALLS limits the depth. */
static char *expand(struct expansion *expansion, struct span text);

static void add_expanded(struct expansion *expansion, struct text *out, struct span argument)
{
    char *expanded = expand(expansion, argument);

    if (expanded)
        text_add(out, expanded);
    free(expanded);
}

static void add_body(struct expansion *expansion, struct text *out, const char *at,
                     const struct list *parameters, const struct list *arguments)
{
    for (at = directives_after_space(at); *at && *at != '\n';) {
        bool is_pasted = is_at_paste(at);

        if (is_pasted)
            at = directives_after_space(at) + 2;
        else if (directives_after_space(at) != at)
            text_add_char(out, ' ');

        struct span token = directives_next_token(&at);
        bool is_quoted = span_is(token, "#") && parameters->count;
        if (is_quoted) {
            token = directives_next_token(&at);
            text_add_char(out, '"');
        }

        const struct span *argument = argument_for(token, parameters, arguments);
        if (!argument)
            text_add_bytes(out, token.start, token.length);
        else if (is_quoted || is_pasted || is_at_paste(at))
            add_tokens(out, *argument);
        else
            add_expanded(expansion, out, *argument);
        if (is_quoted)
            text_add_char(out, '"');
    }
}

/* If the token calls a macro, writes what the call stands for, and moves past its arguments. */
static bool add_call(struct expansion *expansion, struct text *out, struct span token,
                     const char **at)
{
    const struct macro *macro = find(expansion->macros, token);
    struct list parameters = {0};
    struct list arguments = {0};

    if (!macro || macro->is_defined == MACROS_NO)
        return false;

    const char *body = macro->definition;
    bool has_parameters = body && *body == '(';
    if (has_parameters && *directives_after_space(*at) != '(')
        return false;

    bool is_sound = body && macro->is_defined >= expansion->least;
    if (has_parameters) {
        body++;
        *at = directives_after_space(*at) + 1;
        is_sound = is_sound && read_list(&body, &parameters) && read_list(at, &arguments) &&
                   parameters.count == arguments.count;
    }
    if (is_sound && ++expansion->calls <= MOST_CALLS)
        add_body(expansion, out, body, &parameters, &arguments);
    else
        expansion->has_failed = true;
    return true;
}

static void pass_operand(const char **at)
{
    if (span_is(directives_next_token(at), "("))
        directives_next_token(at);
}

/* Each call is replaced where it stands, and the text is read on from the start of what came. */
static void replace_calls(struct expansion *expansion, struct text *line, struct text *rest)
{
    for (const char *at = line->data; !expansion->has_failed;) {
        struct span token = directives_next_token(&at);

        rest->length = 0;
        if (!token.length)
            return;
        if (span_is(token, "defined")) {
            pass_operand(&at);
        } else if (add_call(expansion, rest, token, &at)) {
            text_add(rest, at);
            line->length = (size_t)(token.start - line->data);
            text_add(line, text_string(rest));
            text_string(line);
            at = token.start;
            expansion->has_failed |= line->length == line->capacity;
        }
    }
}

static char *expand(struct expansion *expansion, struct span text)
{
    struct text line = {heap_get(LONGEST_TEXT + 1), 0, LONGEST_TEXT};
    struct text rest = {heap_get(LONGEST_TEXT + 1), 0, LONGEST_TEXT};

    if (line.data && rest.data && text.length < LONGEST_TEXT) {
        add_tokens(&line, text);
        text_string(&line);
        replace_calls(expansion, &line, &rest);
    } else {
        expansion->has_failed = true;
    }
    free(rest.data);
    if (!expansion->has_failed)
        return line.data;
    free(line.data);
    return NULL;
}
/* NOLINTEND(misc-no-recursion) */

char *macros_expand(const struct macros *macros, struct span text, enum macros_truth least)
{
    struct expansion expansion = {.macros = macros, .least = least};

    return expand(&expansion, text);
}

void macros_free(struct macros *macros)
{
    map_clear(&macros->by_name);
    while (macros->all) {
        struct macro *macro = macros->all;

        macros->all = macro->next;
        free(macro->definition);
        free(macro);
    }
}
