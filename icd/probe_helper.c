/* The two ends of a helper process: setting one up from within, and following one from outside. */
#include "cause.h"
#include "probe.h"

struct follower {
    probe_reader *read;
    void *context;
    uint64_t since_ns;
    bool has_spoken, is_done;
    struct text line;
};

void probe_tame_loader(const char *loader)
{
    static const char *const settings[][2] = {
        {"CLSHIM_DRIVERS", "-*"}, {"CLSHIM_LAYERS", "-*"}, {"CLSHIM_PROBE", "0"},
        {"CLSHIM_TRACE", "0"},    {"CLSHIM_LOG", "off"},
    };
    enum platform_load_fault fault;
    struct platform_cause cause;

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        platform_helper_set(settings[i][0], settings[i][1]);
    platform_library_open(loader, &fault, &cause);
}

static void take_byte(struct follower *follower, char byte)
{
    const size_t mark = strlen(PROBE_MARK);

    if (byte != '\n') {
        text_add_char(&follower->line, byte);
        return;
    }
    if (follower->line.length > mark &&
        text_starts_with(text_string(&follower->line), PROBE_MARK)) {
        follower->is_done = !follower->read(follower->context, follower->line.data + mark);
        follower->has_spoken = true;
        follower->since_ns = platform_clock_ns();
    }
    follower->line.length = 0;
}

/* The helper's own start is not a driver's time. */
static long read_more(struct platform_child *child, struct follower *follower, unsigned timeout_ms)
{
    unsigned limit = follower->has_spoken || timeout_ms > PROBE_DEFAULT_TIMEOUT_MS
                         ? timeout_ms
                         : PROBE_DEFAULT_TIMEOUT_MS;
    uint64_t spent = (platform_clock_ns() - follower->since_ns) / 1000000;
    char data[512];
    long count =
        spent < limit ? platform_child_read(child, data, sizeof data, limit - (unsigned)spent) : -1;

    for (long i = 0; i < count && !follower->is_done; i++)
        take_byte(follower, data[i]);
    return count;
}

enum probe_outcome probe_follow(const char *const *argv, unsigned timeout_ms, probe_reader *read,
                                void *context, struct platform_cause *how)
{
    char line[8192];
    struct platform_child *child = platform_child_start(argv, how);
    struct follower follower = {read, context, platform_clock_ns(), false, false, TEXT_IN(line)};
    long count = 1;

    if (!child)
        return PROBE_UNSTARTED;
    while (!follower.is_done && count > 0)
        count = read_more(child, &follower, timeout_ms);
    platform_child_finish(child, how);
    if (follower.is_done || !follower.has_spoken)
        return follower.is_done ? PROBE_DONE : PROBE_UNSTARTED;
    if (count == 0)
        return PROBE_DIED;
    if (timeout_ms % 1000)
        cause_set(how, "took over %u ms", timeout_ms);
    else
        cause_set(how, "took over %u s", timeout_ms / 1000);
    return PROBE_TIMED_OUT;
}
