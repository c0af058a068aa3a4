#include "json_steps.h"

#include <stdatomic.h>
#include <string.h>

static inline char innermost(const struct json_steps *state)
{
    return (char)(state->ending & 0xFF);
}

static inline void push(struct json_steps *state, int closer)
{
    state->ending = state->ending << 8 | (unsigned char)closer;
    state->ending_size++;
}

static inline void pop(struct json_steps *state)
{
    state->ending >>= 8;
    state->ending_size--;
}

/* One character of a string with the rest of its escape or UTF-8 sequence, or the closing quote. */
static inline void take_character(struct json_steps *state, const char *text)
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
static inline void take_token(struct json_steps *state, const char *text)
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

/* Goes as far as fits in one step, together with the ending that it then needs. */
static inline struct json_steps next_stop(struct json_steps state, const char *text, size_t length)
{
    size_t limit = state.at + JSON_STEP;

    while (state.at < length) {
        struct json_steps next = state;

        if (innermost(&state) == '"') {
            while (state.at + state.ending_size < limit && text[state.at] > '"' &&
                   text[state.at] < 0x7F && text[state.at] != '\\')
                state.at++;
            next = state;
            take_character(&next, text);
        } else {
            take_token(&next, text);
        }
        if (next.at + next.ending_size > limit)
            break;
        state = next;
    }
    return state;
}

void json_steps_copy(struct json_steps *steps, char *to, const char *from, size_t length)
{
    struct json_steps state = *steps;

    while (state.at < length) {
        size_t start = state.at;
        char step[2 * JSON_STEP];

        state = next_stop(state, from, length);
        memcpy(step, from + start, JSON_STEP);

        char *end = step + (state.at - start);
        memset(end, '\n', JSON_STEP);
        for (uint64_t ending = state.ending; ending; ending >>= 8)
            *end++ = (char)(ending & 0xFF);
        atomic_signal_fence(memory_order_seq_cst);
        memcpy(to + start, step, JSON_STEP);
        atomic_signal_fence(memory_order_seq_cst);
    }
    *steps = state;
}
