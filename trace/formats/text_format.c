/* A line for each call, for people to read. */
#include "events/setup.h"
#include "headers.h"
#include "parts.h"
#include "show_arguments.h"
#include "show_values.h"
#include "totals/sheets.h"

#define CYAN "\x1b[36m"
#define BOLD "\x1b[1m"
#define RED "\x1b[31m"
#define PLAIN "\x1b[0m"

static inline void add_colour(struct record *record, const char *code)
{
    if (output_has_colour)
        record_add(record, code);
}

static void begin(const struct trace_event *call, struct draft *draft)
{
    struct record *record = draft->record;

    record_millionths(record, (call->start_ns - trace_setup.origin_ns) / 1000);
    parts_ids(record, call->thread);
    add_colour(record, CYAN);
    record_add(record, "[");
    parts_tag(record, call->tag);
    record_add(record, "] ");
    add_colour(record, PLAIN BOLD);
    parts_function(record, call->function);
    add_colour(record, PLAIN);
    record_add(record, "(");
    draft->brief = record_length(record);
    show_early_arguments(call, draft);
}

static void add_failure(struct record *record, const struct trace_event *call)
{
    /* A failed link still makes a program, which holds the log. */
    if (call->function->result == TRACE_VALUE_OBJECT && call->result) {
        parts_result(record, call);
        record_comma(record);
    }
    add_colour(record, RED);
    show_word(record, NULL, TRACE_VALUE_ERROR, 0, (uint64_t)call->status);
    add_colour(record, PLAIN);
}

static inline void add_duration(struct record *record, uint64_t nanoseconds)
{
    char tenth[] = {'.', (char)('0' + nanoseconds % 1000 / 100)};

    record_add(record, " <");
    record_number(record, nanoseconds / 1000);
    record_add_padded(record, tenth, sizeof tenth, sizeof tenth);
    record_add(record, "us>");
}

static void end(const struct trace_event *call, struct draft *draft)
{
    struct record *record = draft->record;

    show_other_arguments(call, draft);
    record_add(record, ") = ");
    if (call->has_failed)
        add_failure(record, call);
    else if (call->function->result == TRACE_VALUE_ERROR)
        record_add(record, "CL_SUCCESS");
    else
        parts_result(record, call);

    if (call->served == TRACE_SERVED_STUB) {
        record_add(record, " (not provided by this driver)");
        return;
    }
    if (call->served == TRACE_SERVED_FALLBACK)
        record_add(record, " (fallback)");
    add_duration(record, call->duration_ns);
}

static void note(const struct trace_event *call, const char *kind, const char *text, size_t size)
{
    struct record *record = output_open(&call->thread->writer);
    char plain[RECORD_STRING_LIMIT];
    struct text line = TEXT_IN(plain);

    if (!record)
        return;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\t')
            text_add_char(&line, ' ');
        else
            text_add_char(&line, text[i]);
    }
    record_add(record, "#   ");
    record_add(record, kind);
    record_add(record, ": ");
    record_bare(record, text_string(&line));
    output_close(&call->thread->writer, record);
}

/* Whatever is no call is a comment. */
static void line(void *context, const char *text)
{
    struct sheet sheet = {parts_text_line, context};

    if (*text == '#')
        sheets_line(&sheet, "%s", text);
    else
        sheets_line(&sheet, "# %s", text);
}

const struct trace_format text_format = {
    .style = {.frame = {"", ""}, .uses_terminal = true},
    .shows_begun = true,
    .header = headers_text,
    .devices = headers_text_devices,
    .begin = begin,
    .end = end,
    .note = note,
    .line = line,
};
