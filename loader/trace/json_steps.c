#include "json_steps.h"

#include "compiler.h"

#include <stdatomic.h>

struct cursor {
    size_t at;
    json_ending ending;
    unsigned ending_size;
};

static inline char innermost(const struct cursor *state)
{
    return (char)(state->ending & 0xFF);
}

static inline void push(struct cursor *state, int closer)
{
    state->ending = state->ending << 8 | (unsigned char)closer;
    state->ending_size++;
}

static inline void pop(struct cursor *state)
{
    state->ending >>= 8;
    state->ending_size--;
}

/* One character of a string with the rest of its escape or UTF-8 sequence, or the closing quote. */
static inline void take_character(struct cursor *state, const char *text)
{
    char first = text[state->at++];

    if (first == '"')
        pop(state);
    else if (first == '\\')
        state->at += text[state->at] == 'u' ? 5 : 1;
    while (first & 0x80 && (text[state->at] & 0xC0) == 0x80)
        state->at++;
}

/* One token outside a string, with the comma or colon before it. */
static inline void take_token(struct cursor *state, const char *text)
{
    bool is_key = innermost(state) == '}';
    char first = text[state->at++];

    if (first == ':') {
        pop(state);
        pop(state);
    }
    if (first == ':' || first == ',')
        first = text[state->at++];
    while (first == ' ')
        first = text[state->at++];

    if (first == '"' && is_key) {
        push(state, '0');
        push(state, ':');
    }
    if (first == '"' || first == '{' || first == '[')
        push(state, first == '{' ? '}' : first == '[' ? ']' : '"');
    else if (first == '}' || first == ']')
        pop(state);
    else if (first == 'n')
        state->at += strlen("ull");
    else if (first == '-' || first == '.')
        state->at++;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* The high half of a byte tells a digit from anything that could stand in its place. */
static void note_bytes(struct json_step *step, const char *text, size_t start, size_t end,
                       bool in_string)
{
    for (size_t i = start; i < end; i++) {
        bool is_letter = in_string && end == start + 1 && text[i] != '"';

        step->is_letter[i] = (signed char)-is_letter;
        step->mask[i] = (signed char)(is_letter ? 0 : is_digit(text[i]) ? -16 : -1);
        step->shape[i] = (signed char)(text[i] & step->mask[i]);
        step->is_text[i] = -1;
    }
}

/* Goes as far as fits, together with the ending that is then needed. It also stops after a number,
 * so that one with more digits than last time upsets no later step. */
static COMPILER_NOINLINE void work_out(struct json_step *step, json_ending ending, const char *text,
                                       size_t length)
{
    struct cursor state = {.ending = ending};

    *step = (struct json_step){.before = ending};
    for (; ending; ending >>= 8)
        state.ending_size++;
    while (state.at < length) {
        struct cursor next = state;
        bool in_string = innermost(&state) == '"';

        if (in_string)
            take_character(&next, text);
        else if (state.at > 1 && is_digit(text[state.at - 1]) && is_digit(text[state.at - 2]) &&
                 text[state.at] == ',')
            break;
        else
            take_token(&next, text);
        if (next.at + next.ending_size > JSON_STEP)
            break;
        note_bytes(step, text, state.at, next.at, in_string);
        state = next;
    }
    step->size = (uint32_t)state.at;
    step->after = ending = state.ending;
    for (size_t i = state.at; i < JSON_STEP; i++, ending >>= 8)
        step->ending[i] = (signed char)(ending ? ending & 0xFF : '\n');
}

static inline bool has_shape(const struct json_step *step, const block *text)
{
    block differences = ((*text & step->mask) ^ step->shape) |
                        (((*text == '"') | (*text == '\\') | (*text < 0)) & step->is_letter);

    return block_is_zero(&differences);
}

void json_steps_copy(struct json_steps *steps, struct json_plan *plan, char *to, const char *from,
                     size_t length)
{
    struct json_steps state = *steps;
    size_t kept = plan ? JSON_STEPS_KEPT : 0;
    struct json_step spare = {0};

    for (; state.at < length; state.count++) {
        struct json_step *step = state.count < kept ? &plan->steps[state.count] : &spare;
        const block *text = (const block *)(from + state.at);

        if ((size_t)step->size - 1 >= length - state.at || step->before != state.ending ||
            !has_shape(step, text))
            work_out(step, state.ending, from + state.at, length - state.at);
        *(volatile block *)(to + state.at) = (*text & step->is_text) | step->ending;
        atomic_signal_fence(memory_order_seq_cst);
        state.at += step->size;
        state.ending = step->after;
    }
    *steps = state;
}
