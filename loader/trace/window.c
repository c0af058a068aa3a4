#include "window.h"

#include "cause.h"

#include <stdlib.h>

enum {
    SMALLEST = 4096,
    LARGEST = 1024 * 1024,
};

void window_forget(struct window *window)
{
    platform_output_unmap(&window->view);
    *window = (struct window){0};
}

/* JSON Lines allows no empty line. */
static void blank_the_rest(struct window *window)
{
    if (window->at && window->at != window->end)
        memset(window->at - 1, ' ', (size_t)(window->end - window->at));
}

/* Returns the offset at which the appended bytes end, or 0. */
static uint64_t append_newlines(struct platform_output *output, size_t size, const char *tail,
                                struct platform_cause *cause)
{
    static char *newlines;
    size_t tail_size = strlen(tail);

    if (!newlines) {
        newlines = malloc((size_t)2 * LARGEST);
        if (!newlines)
            return cause_set(cause, "memory ran short");
    }

    /* Filled only as far as it is used, so that a short trace touches few pages. */
    static size_t filled;
    if (filled < size + tail_size) {
        memset(newlines + filled, '\n', size + tail_size - filled);
        filled = size + tail_size;
    }
    for (size_t i = 0; i < tail_size; i++)
        newlines[size + i] = tail[i];

    bool done = platform_output_write(output, newlines, size + tail_size, cause);
    memset(newlines + size, '\n', tail_size);
    if (!done)
        return 0;

    uint64_t end = platform_output_position(output);
    return end >= size + tail_size ? end - tail_size : cause_set(cause, "it is not a plain file");
}

static void start_stretch(struct window *window, const struct window_frame *frame, size_t before)
{
    size_t tail_size = strlen(frame->tail);

    if (tail_size && before >= tail_size &&
        !memcmp(window->at - tail_size, frame->tail, tail_size)) {
        window->at -= tail_size;
        memset(window->at, '\n', tail_size);
        return;
    }
    if (before && window->at[-1] != '\n')
        window->at++;
    for (const char *head = frame->head; *head; head++)
        *window->at++ = *head;
}

static bool claim(struct window *window, struct platform_output *output,
                  const struct window_frame *frame, size_t size, struct platform_cause *cause)
{
    uint64_t end = append_newlines(output, size, frame->tail, cause), start = end - size;
    size_t tail_size = strlen(frame->tail), unused = (size_t)(window->end - window->at);
    struct window next = {.end_offset = end, .total = window->total + size};

    if (!end)
        return false;

    /* The view reaches back over the old tail, what is left of the old stretch, and one byte. */
    bool adjoins = window->at && window->end_offset + tail_size == start;
    size_t before = tail_size + 1 + (adjoins ? unused : 0);
    if (before > start)
        before = (size_t)start;
    if (!platform_output_map(output, start - before, before + size, &next.view, cause))
        return false;
    next.at = next.view.data + before;
    next.end = next.at + size;
    start_stretch(&next, frame, before);
    if (adjoins)
        next.at -= unused;
    else
        blank_the_rest(window);
    window_forget(window);
    *window = next;
    return true;
}

bool window_advance(struct window *window, struct platform_output *output,
                    const struct window_frame *frame, size_t size, struct platform_cause *cause)
{
    size_t share = window->total / 4 < LARGEST ? (size_t)(window->total / 4) : LARGEST;

    platform_output_lock(output);

    size += strlen(frame->head) + 1;
    bool done =
        claim(window, output, frame, (size + share + SMALLEST - 1) / SMALLEST * SMALLEST, cause);
    platform_output_unlock(output);
    return done;
}

void window_close(struct window *window, struct platform_output *output,
                  const struct window_frame *frame)
{
    uint64_t end = window->end_offset, used = end - (uint64_t)(window->end - window->at);
    struct platform_cause cause;
    char ending[16];
    struct text text = TEXT_IN(ending);

    if (!window->at)
        return;
    blank_the_rest(window);
    window_forget(window);
    text_add_format(&text, "\n%s", frame->tail);

    platform_output_lock(output);
    if (platform_output_size(output) == end + strlen(frame->tail) &&
        platform_output_shorten(output, used - 1))
        platform_output_write(output, ending, text.length, &cause);
    platform_output_unlock(output);
}
