#include "follow.h"

#include "heap.h"
#include "os_child.h"
#include "os_thread.h"
#include "text.h"

enum {
    TICK_MS = 50,
    /* How many times the limit a helper may be kept from running, in one step. */
    MOST_STARVED = 60,
};

struct follower {
    probe_reader *read;
    void *context;
    uint64_t looked_ns;
    uint64_t own_ms, waited_ms; /* since the last line: the helper's own time, and ours */
    bool has_spoken, is_done;
    struct text line;
};

static struct probe_message parse(char *line)
{
    struct probe_message message = {
        .kind = (enum probe_kind)line[0],
        .number = strtoul(line + 1, NULL, 10),
    };

    for (size_t i = 0; i < PROBE_FIELDS; i++) {
        line += strcspn(line, "\t");
        if (*line)
            *line++ = '\0';
        message.fields[i] = line;
    }
    return message;
}

static void take_line(struct follower *follower, char *line)
{
    if (!text_starts_with(line, PROBE_MARK) || !line[strlen(PROBE_MARK)]) {
        struct probe_message said = {.kind = PROBE_SAID, .fields = {line, "", ""}};

        follower->read(follower->context, &said);
        return;
    }

    struct probe_message message = parse(line + strlen(PROBE_MARK));
    follower->has_spoken = true;
    /* These come from another thread too, and so show no progress. */
    if (message.kind != PROBE_LIBRARY)
        follower->own_ms = follower->waited_ms = 0;
    follower->is_done = message.kind == PROBE_FINISHED;
    if (!follower->is_done)
        follower->read(follower->context, &message);
}

static void take_byte(struct follower *follower, char byte)
{
    if (byte != '\n') {
        text_add_char(&follower->line, byte);
        return;
    }
    text_string(&follower->line);
    take_line(follower, follower->line.data);
    follower->line.length = 0;
}

/* A tick that took much longer than was asked shows that this process was stopped or frozen, and
 * the helper is then likely to have been as well. */
static void count_time(struct os_child *child, struct follower *follower)
{
    uint64_t now = os_clock_ns(), passed = (now - follower->looked_ns) / 1000000;

    if (passed < TICK_MS)
        return;
    if (passed > (uint64_t)2 * TICK_MS)
        passed = (uint64_t)2 * TICK_MS;
    follower->looked_ns = now;
    follower->waited_ms += passed;
    follower->own_ms += os_child_own_time(child, (unsigned)passed);
}

static enum probe_outcome follow(struct os_child *child, struct follower *follower,
                                 unsigned timeout_ms)
{
    uint64_t lenient_ms = PROBE_DEFAULT_TIMEOUT_MS;

    if (timeout_ms > lenient_ms)
        lenient_ms = timeout_ms;
    while (!follower->is_done) {
        char data[256];
        long count = os_child_read(child, data, sizeof data, TICK_MS);

        if (count == 0) {
            take_byte(follower, '\n');
            if (!follower->is_done)
                return PROBE_DIED;
            break;
        }
        count_time(child, follower);
        for (long i = 0; i < count && !follower->is_done; i++)
            take_byte(follower, data[i]);
        /* The helper's own start is not a driver's time. */
        if (follower->own_ms >= lenient_ms ||
            (follower->has_spoken && follower->own_ms >= timeout_ms))
            return PROBE_TIMED_OUT;
        if (follower->waited_ms >= MOST_STARVED * (uint64_t)timeout_ms + lenient_ms)
            return PROBE_STARVED;
    }
    return PROBE_DONE;
}

enum probe_outcome probe_follow(const char *const *argv, unsigned timeout_ms, probe_reader *read,
                                void *context, struct cause *how)
{
    struct follower follower = {
        .read = read,
        .context = context,
        .looked_ns = os_clock_ns(),
        .line = {heap_get(PROBE_LONGEST_LINE + 1), 0, PROBE_LONGEST_LINE},
    };
    enum probe_outcome outcome = PROBE_UNSTARTED;

    cause_set(how, "memory ran short");

    struct os_child *child = NULL;
    if (follower.line.data)
        child = os_child_start(argv, how);
    if (child) {
        outcome = follow(child, &follower, timeout_ms);
        os_child_finish(child, how);
    }
    free(follower.line.data);
    if (outcome == PROBE_STARVED)
        cause_set(how, "it was stopped, or the machine is too busy to run it");
    else if (!follower.has_spoken)
        outcome = PROBE_UNSTARTED;
    else if (outcome == PROBE_TIMED_OUT && timeout_ms % 1000)
        cause_set(how, "took over %u ms", timeout_ms);
    else if (outcome == PROBE_TIMED_OUT)
        cause_set(how, "took over %u s", timeout_ms / 1000);
    return outcome;
}

const char *probe_traits(const struct candidate *candidate)
{
    static const char digits[][2] = {"0", "1", "2", "3", "4", "5", "6", "7",
                                     "8", "9", "a", "b", "c", "d", "e", "f"};
    unsigned traits = candidate->wish;

    if (candidate->first_copy)
        traits += PROBE_IS_SECOND_COPY;
    if (candidate->is_displaced)
        traits += PROBE_IS_DISPLACED;
    return digits[traits];
}
