/* JSON Lines: an object for each call. */
#include "events/setup.h"
#include "headers.h"
#include "parts.h"
#include "show_arguments.h"

/* The second takes the place of the first, so they are equally long. */
#define CALL "{\"type\":\"call\", "
#define BEGIN "{\"type\":\"begin\","

static void header(struct trace_thread *thread, struct icd_platform **platforms, size_t count)
{
    struct json_header parts = {
        .start = "{\"type\":\"header\",\"format\":1,\"pid\":",
        .middle = ",",
        .end = "}",
    };

    headers_json(&parts, thread, platforms, count);
}

static void begin(const struct trace_event *call, struct draft *draft)
{
    struct record *record = draft->record;
    const struct object_name *kernel = parts_plan(record, call);

    record_add(record, CALL "\"function\":\"");
    parts_function(record, call->function);
    record_add(record, "\",\"driver\":\"");
    parts_tag(record, call->tag);
    record_add(record, "\"");
    parts_ids(record, call->thread);
    record_add(record, ",\"seq\":");
    record_number(record, call->seq);
    record_add(record, ",\"start_ns\":");
    record_number(record, call->start_ns - trace_setup.origin_ns);
    parts_kernel_name(record, kernel);
    record_add(record, ",\"args\":{");
    show_early_arguments(call, draft);
}

static void end(const struct trace_event *call, struct draft *draft)
{
    struct record *record = draft->record;

    show_other_arguments(call, draft);
    record_add(record, "},\"duration_ns\":");
    record_number(record, call->duration_ns);
    parts_outcome(record, call);
}

static void note(const struct trace_event *call, const char *kind, const char *text, size_t size)
{
    struct record *record = output_open(&call->thread->writer);

    if (!record)
        return;
    record_add(record, "{\"type\":\"note\",\"kind\":");
    record_word(record, kind);
    parts_ids(record, call->thread);
    record_add(record, ",\"seq\":");
    record_number(record, call->seq);
    record_add(record, ",\"text\":");
    record_string(record, text, size, false);
    record_add(record, "}");
    output_close(&call->thread->writer, record);
}

static void span(struct trace_thread *thread, const struct device_span *command)
{
    struct record *record = output_open(&thread->writer);

    if (!record)
        return;
    record->plan = writer_plan(&thread->writer, PARTS_PLAN_SPAN);
    record_add(record, "{\"type\":\"command\",");
    parts_span(record, command);
    parts_member(record, "name", command->name);
    parts_number(record, "pid", thread->pid);
    parts_number(record, "tid", command->tid);
    parts_number(record, "seq", command->seq);
    if (command->clock != SPAN_CLOCK_NONE) {
        parts_number(record, "start_ns", command->start_ns - trace_setup.origin_ns);
        parts_number(record, "duration_ns", command->duration_ns);
    }
    record_add(record, "}");
    output_close(&thread->writer, record);
}

static void line(void *context, const char *text)
{
    struct trace_thread *thread = context;
    struct record *record = output_open(&thread->writer);

    if (!record)
        return;
    record_add(record, "{\"type\":\"profile\"");
    parts_number(record, "pid", thread->pid);
    parts_member(record, "text", text);
    record_add(record, "}");
    output_close(&thread->writer, record);
}

const struct trace_format json_format = {
    .style = {.frame = {"", ""}, .is_json = true, .unfinished = BEGIN},
    .shows_begun = true,
    .numbers_calls = true,
    .header = header,
    .begin = begin,
    .end = end,
    .note = note,
    .span = span,
    .line = line,
};
