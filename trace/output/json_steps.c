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
    else if (first == '\\' && text[state->at] == 'u')
        state->at += strlen("u0000");
    else if (first == '\\')
        state->at++;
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
    if (first == '"')
        push(state, '"');
    else if (first == '{')
        push(state, '}');
    else if (first == '[')
        push(state, ']');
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
static void note_shape(struct json_step *step, const char *text)
{
    for (size_t i = 0; i < JSON_STEP; i++) {
        int is_text = 0;
        int telling_bits = 0xFF;

        if (i < step->size)
            is_text = 0xFF;
        if (is_digit(text[i]))
            telling_bits = 0xF0;
        step->is_text[i] = (char)is_text;
        step->mask[i] = (char)(is_text & telling_bits);
        step->shape[i] = (char)(text[i] & step->mask[i]);
    }
}

/* Goes as far as fits, together with the ending that is then needed. It also stops after a number,
 * so that one with more digits than last time upsets no later step. */
static COMPILER_NOINLINE void work_out(struct json_step *step, json_ending ending, const char *text,
                                       size_t length)
{
    struct cursor state = {.ending = ending};

    step->before = ending + 1;
    for (; ending; ending >>= 8)
        state.ending_size++;
    while (state.at < length) {
        while (innermost(&state) == '"' && state.at + state.ending_size < JSON_STEP &&
               text[state.at] > '"' && text[state.at] < 0x7F && text[state.at] != '\\')
            state.at++;

        struct cursor next = state;
        if (innermost(&state) == '"')
            take_character(&next, text);
        else if (state.at > 1 && is_digit(text[state.at - 1]) && is_digit(text[state.at - 2]) &&
                 text[state.at] == ',')
            break;
        else
            take_token(&next, text);
        if (next.at + next.ending_size > JSON_STEP)
            break;
        state = next;
    }
    step->size = state.at;
    note_shape(step, text);
    memset(step->ending, 0, sizeof step->ending);
    step->after = ending = state.ending;
    for (size_t i = state.at; i < JSON_STEP; i++, ending >>= 8) {
        if (ending)
            step->ending[i] = (char)(ending & 0xFF);
        else
            step->ending[i] = '\n';
    }
}

void json_steps_copy(struct json_steps *steps, struct json_plan *plan, char *to, const char *from,
                     size_t length)
{
    struct json_step spare = {0};
    struct json_step *first = &spare;
    struct json_step *step = &spare;
    const struct json_step *last = &spare;
    json_ending ending = steps->ending;
    size_t at = steps->at;

    if (plan) {
        first = plan->steps;
        step = first + steps->count;
        last = first + JSON_STEPS_KEPT - 1;
    }
    for (; at < length; step += step != last) {
        if (!COMPILER_LIKELY(block_fits(from + at, step->mask, step->shape) &&
                             step->before == ending + 1 && at + step->size <= length))
            work_out(step, ending, from + at, length - at);
        block_blend(to + at, from + at, step->is_text, step->ending);
        atomic_signal_fence(memory_order_seq_cst);
        at += step->size;
        ending = step->after;
    }
    *steps = (struct json_steps){at, (size_t)(step - first), ending};
}
