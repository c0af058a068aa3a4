#include "window.h"

#include "lasting.h"
#include "text.h"

#include <stdatomic.h>

enum {
    SMALLEST = 4096,
    LARGEST = 1024 * 1024,
};

void window_forget(struct window *window)
{
    os_output_unmap(&window->view);
    *window = (struct window){.generation = window->generation, .view = window->view};
}

/* JSON Lines allows no empty line. */
void window_leave(struct window *window)
{
    if (window->at && window->at != window->view.data && window->at != window->end)
        memset(window->at - 1, ' ', (size_t)(window->end - window->at));
    window_forget(window);
}

/* The last `size` newlines of a buffer that ends in the tail. It is filled from its end, only as
 * far as it is used, and is whole at every instant in case of a fork. */
static const char *newlines_before(const char *tail, size_t size)
{
    static char *buffer;
    static size_t filled;
    const size_t room = (size_t)2 * LARGEST;

    if (!buffer && !(buffer = lasting_get(room + strlen(tail) + 1)))
        return NULL;
    if (filled < size) {
        memcpy(buffer + room, tail, strlen(tail) + 1);
        memset(buffer + room - size, '\n', size - filled);
        atomic_signal_fence(memory_order_release);
        filled = size;
    }
    return buffer + room - size;
}

/* Returns the offset at which the appended newlines end, or 0. */
static uint64_t append_newlines(struct os_output *output, size_t size, const char *tail,
                                struct cause *cause)
{
    const char *newlines = newlines_before(tail, size);
    size_t tail_size = strlen(tail);

    if (!newlines)
        return cause_set(cause, "memory ran short");
    if (!os_output_append(output, newlines, size + tail_size, cause))
        return 0;

    cause_set(cause, "it is not a plain file");

    uint64_t end = os_output_position(output, cause);
    if (end < size + tail_size)
        return 0;
    return end - tail_size;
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

size_t window_next_size(const struct window *window, const struct window_frame *frame, size_t size,
                        uint64_t most)
{
    uint64_t share = window->total / 4;

    if (share > LARGEST)
        share = LARGEST;
    if (share > most)
        share = most;
    size += strlen(frame->head) + 1 + (size_t)share;
    return (size + SMALLEST - 1) / SMALLEST * SMALLEST;
}

bool window_claim(struct window *window, struct os_output *output, const struct window_frame *frame,
                  size_t size, struct cause *cause)
{
    uint64_t end = append_newlines(output, size, frame->tail, cause), start = end - size;
    uint64_t total = window->total + size;
    size_t tail_size = strlen(frame->tail), unused = (size_t)(window->end - window->at);

    if (!end)
        return false;

    /* The view reaches back over the old tail, what is left of the old stretch, and one byte. */
    bool adjoins = window->at && window->end_offset + tail_size == start;
    size_t before = tail_size + 1;
    if (adjoins)
        before += unused;
    if (before > start)
        before = (size_t)start;
    if (adjoins)
        window_forget(window);
    else
        window_leave(window);
    if (!os_output_map(output, start - before, before + size, &window->view, cause))
        return false;
    window->at = window->view.data + before;
    window->end = window->at + size;
    window->end_offset = end;
    window->total = total;
    start_stretch(window, frame, before);
    if (adjoins)
        window->at -= unused;
    return true;
}

bool window_close(struct window *window, struct os_output *output, const struct window_frame *frame,
                  struct cause *cause)
{
    uint64_t end = window->end_offset, used = end - (uint64_t)(window->end - window->at), size;
    char ending[WINDOW_LONGEST_TAIL + 2];
    struct text text = TEXT_IN(ending);

    if (!window->at)
        return true;
    window_leave(window);
    text_add_format(&text, "\n%s", frame->tail);

    /* Without the lock, this could cut off what another process has just appended. */
    bool is_shortened = os_output_lock(output) && os_output_size(output, &size) &&
                        size == end + strlen(frame->tail) && os_output_shorten(output, used - 1);
    bool is_whole = !is_shortened || os_output_append(output, ending, text.length, cause);

    os_output_unlock(output);
    return is_whole;
}
