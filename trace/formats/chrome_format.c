/* The Trace Event format of Chrome and Perfetto: a timeline of calls and of commands on devices.
 * Times are those of the clock itself, so that processes that share a file share a timeline. */
#include "headers.h"
#include "parts.h"
#include "show_arguments.h"

/* Each later element starts with its comma, so the array is complete after any of them. */
#define HEAD "[{\"ph\":\"M\",\"name\":\"clshim\",\"pid\":0,\"args\":{\"format\":1}}\n"
#define TAIL "]\n"

enum {
    FIRST_TRACK = 1 << 30, /* above any thread id */
    MOST_TRACKS = 1 << 29, /* of queues, and as many again of further ones */
};

static void header(struct trace_thread *thread, struct icd_platform **platforms, size_t count)
{
    struct json_header parts = {
        .start = ",{\"ph\":\"M\",\"name\":\"clshim\",\"pid\":",
        .middle = ",\"args\":{",
        .end = "}}",
    };

    headers_json(&parts, thread, platforms, count);
}

static void begin(const struct trace_event *call, struct draft *draft)
{
    struct record *record = draft->record;

    parts_plan(record, call);
    record_add(record, ",{\"ph\":\"X\",\"name\":\"");
    parts_function(record, call->function);
    record_add(record, "\",\"cat\":\"");
    parts_tag(record, call->tag);
    record_add(record, "\"");
    parts_ids(record, call->thread);
    record_add(record, ",\"ts\":");
    record_thousandths(record, call->start_ns);
    record_add(record, ",\"args\":{");
    show_early_arguments(call, draft);
}

static void end(const struct trace_event *call, struct draft *draft)
{
    struct record *record = draft->record;

    show_other_arguments(call, draft);
    if (call->function->count)
        record_comma(record);
    record_add(record, "\"driver\":\"");
    parts_tag(record, call->tag);
    record_add(record, "\"");
    parts_kernel_name(record, event_kernel(call));
    parts_outcome(record, call);
    record_add(record, ",\"dur\":");
    record_thousandths(record, call->duration_ns);
    record_add(record, "}");
}

static void note(const struct trace_event *call, const char *kind, const char *text, size_t size)
{
    struct record *record = output_open(&call->thread->writer);

    if (!record)
        return;
    record_add(record, ",{\"ph\":\"i\",\"name\":");
    record_word(record, kind);
    parts_ids(record, call->thread);
    record_add(record, ",\"ts\":");
    record_thousandths(record, call->start_ns + call->duration_ns);
    record_add(record, ",\"args\":{\"text\":");
    record_string(record, text, size, false);
    record_add(record, "}}");
    output_close(&call->thread->writer, record);
}

/* Each queue is shown as a thread of its own. */
static uint64_t track_of(const struct device_span *command)
{
    if (command->track)
        return FIRST_TRACK + MOST_TRACKS + command->track % MOST_TRACKS;
    return FIRST_TRACK + command->queue % MOST_TRACKS;
}

static struct record *open_on_track(struct trace_thread *thread, const char *phase, uint64_t track)
{
    struct record *record = output_open(&thread->writer);

    if (!record)
        return NULL;
    record_add(record, ",{\"ph\":");
    record_word(record, phase);
    parts_number(record, "pid", thread->pid);
    parts_number(record, "tid", track);
    return record;
}

static void name_track(struct trace_thread *thread, const struct device_span *command)
{
    struct record *record = open_on_track(thread, "M", track_of(command));

    if (!record)
        return;
    record_add(record, ",\"name\":\"thread_name\",\"args\":{\"name\":\"device: queue#");
    record_number(record, command->queue);
    record_add(record, " [");
    parts_tag(record, command->tag);
    record_add(record, "]");
    if (command->track)
        record_add(record, ", at the same time");
    record_add(record, "\"}}");
    output_close(&thread->writer, record);
}

struct arrow_end {
    const char *phase;
    uint32_t plan;
    uint64_t track, at_ns;
};

/* One end of the arrow from a call to its command. Its id is unique among processes too. */
static void arrow(struct trace_thread *thread, uint32_t number, struct arrow_end end)
{
    struct record *record = open_on_track(thread, end.phase, end.track);

    if (!record)
        return;
    record->plan = writer_plan(&thread->writer, end.plan);
    record_add(record, ",\"cat\":\"flow\",\"name\":\"enqueue\",\"bp\":\"e\",\"id\":\"");
    record_hex(record, (uint64_t)thread->pid << 32 | number);
    record_add(record, "\",\"ts\":");
    record_thousandths(record, end.at_ns);
    record_add(record, "}");
    output_close(&thread->writer, record);
}

static void span(struct trace_thread *thread, const struct device_span *command)
{
    static _Atomic uint32_t last_arrow;
    uint64_t track = track_of(command);

    if (command->clock == SPAN_CLOCK_NONE)
        return;
    if (command->is_track_new)
        name_track(thread, command);

    struct record *record = open_on_track(thread, "X", track);
    uint32_t number = ++last_arrow;

    if (!record)
        return;
    record->plan = writer_plan(&thread->writer, PARTS_PLAN_SPAN);
    record_add(record, ",\"cat\":\"device\"");
    parts_member(record, "name", command->name);
    record_add(record, ",\"ts\":");
    record_thousandths(record, command->start_ns);
    record_add(record, ",\"dur\":");
    record_thousandths(record, command->duration_ns);
    record_add(record, ",\"args\":{");
    parts_span(record, command);
    record_add(record, "}}");
    output_close(&thread->writer, record);
    arrow(thread, number,
          (struct arrow_end){"s", PARTS_PLAN_FROM, command->tid, command->enqueued_ns});
    arrow(thread, number, (struct arrow_end){"f", PARTS_PLAN_TO, track, command->start_ns});
}

static void line(void *context, const char *text)
{
    struct trace_thread *thread = context;
    struct record *record = open_on_track(thread, "M", thread->tid);

    if (!record)
        return;
    record_add(record, ",\"name\":\"clshim_profile\",\"args\":{\"text\":");
    record_string(record, text, strlen(text), false);
    record_add(record, "}}");
    output_close(&thread->writer, record);
}

const struct trace_format chrome_format = {
    .style = {.frame = {HEAD, TAIL}, .is_json = true},
    .is_timeline = true,
    .header = header,
    .begin = begin,
    .end = end,
    .note = note,
    .span = span,
    .line = line,
};
