/* What a format provides. A new one is a file of its own, a row in formats.c, and a word among the
 * choices of CLSHIM_TRACE_FORMAT. */
#pragma once

#include "events/event.h"
#include "output/output.h"
#include "totals/totals.h"

/* A call's record while it is being built. */
struct draft {
    struct record *record;
    unsigned shown_args;
    size_t brief; /* how much of it a terminal shows while the call is in flight */
};

enum span_clock {
    SPAN_CLOCK_NONE, /* the command has no start and no duration */
    SPAN_CLOCK_DEVICE,
    SPAN_CLOCK_HOST,
};

/* A command's time on its device, by the host's clock. */
struct device_span {
    const char *name;   /* the kernel's, or else the function's; it lasts, and is foreign */
    const char *device; /* from words_keep */
    const struct trace_tag *tag;
    uint64_t queue; /* the serial number */
    uint64_t bytes;
    struct work_sizes sizes;

    /* The call that enqueued it. */
    size_t function;
    uint64_t seq, enqueued_ns, returned_ns;
    uint32_t tid;

    enum span_clock clock; /* that measured it */
    uint64_t start_ns, duration_ns;

    /* 0 for the queue's own. A command that overlaps others goes on a further track. */
    uint32_t track;
    bool is_track_new;
};

/* Any function but `line` may be NULL; `end` only if no call is shown. */
struct trace_format {
    struct output_style style;
    bool shows_begun;   /* a call is written before it is made */
    bool numbers_calls; /* which costs a write that all threads share */
    bool shows_leaks;
    bool is_timeline; /* it wants what device times there are, even with no profile */

    /* Says which driver each tag stands for. It may come more than once. */
    void (*header)(struct trace_thread *thread, struct icd_platform **platforms, size_t count);

    /* Adds the devices of one platform to it. Without this, `header` comes again. */
    void (*devices)(struct trace_thread *thread, const struct icd_platform *platform);

    /* These fill in a record that has been started, before the call and after it. Without `begin`
     * there is no record. */
    void (*begin)(const struct trace_event *call, struct draft *draft);
    void (*end)(const struct trace_event *call, struct draft *draft);

    /* Writes a line of explanation, after the call's own record. `text` is foreign. */
    void (*note)(const struct trace_event *call, const char *kind, const char *text, size_t size);

    /* Writes a command that has finished. */
    void (*span)(struct trace_thread *thread, const struct device_span *span);

    /* Writes a line of a table, which is foreign text. `context` is the thread. */
    void (*line)(void *context, const char *text);

    void (*finish)(struct trace_thread *thread);
    void (*after_fork_in_child)(void);
};
