#include "run_monitor.h"

#include "common/json_lines.h"
#include "common/pool.h"
#include "common/scratch.h"
#include "common/system.h"
#include "os_path.h"
#include "os_process.h"
#include "os_program.h"

#include <stdlib.h>

enum {
    TICK_MS = 50,
    MOST_NOTES = 6,
};

static struct witness witness;

struct source {
    const char *path;
    void (*take)(struct json_value record);
    struct lines lines;
};

static bool kind_in(struct json_value record, enum report_kind *kind)
{
    static const enum report_kind kinds[] = {
#define ROW(kind, level, skips, message, remedy) REPORT_##kind,
#include "reports.def"
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *kind = kinds[i];
        if (json_is(json_member(record, "kind"), report_name(*kind)))
            return true;
    }
    return false;
}

static bool is_same(const char *one, const char *other)
{
    return one == other || (one && other && strcmp(one, other) == 0);
}

/* Several processes may say the same. */
static void keep_report(const struct report *report)
{
    for (size_t i = 0; i < witness.report_count; i++) {
        const struct report *known = &witness.reports[i];

        if (known->kind == report->kind && is_same(known->where, report->where) &&
            is_same(known->what, report->what))
            return;
    }
    if (witness.report_count < WITNESS_MOST_REPORTS)
        witness.reports[witness.report_count++] = *report;
}

static void keep_driver(const struct report *report)
{
    for (size_t i = 0; i < witness.drivers.count; i++) {
        if (is_same(witness.drivers.items[i].library, report->what))
            return;
    }
    if (!report->where || !report->what ||
        list_matches("*.lay, OPENCL_LAYERS, *\\Layers*", report->where))
        return;

    size_t index = witness.drivers.count;
    candidates_add_library(&witness.drivers, report->what, report->where);
    if (index < witness.drivers.count && text_ends_with(report->where, ".icd")) {
        const char *file = os_path_name(report->where);

        free(witness.drivers.items[index].name);
        witness.drivers.items[index].name = text_copy_bytes(file, strlen(file) - strlen(".icd"));
    }
}

static void take_log(struct json_value record)
{
    struct json_value level = json_member(record, "level");
    struct report report = {
        .level = json_is(level, "warn") || json_is(level, "error") ? REPORT_WARN : REPORT_INFO,
        .where = json_text_of(record, "where"),
        .what = json_text_of(record, "what"),
        .cause = json_text_of(record, "cause"),
    };

    if (!kind_in(record, &report.kind))
        return;
    witness.has_started = true;
    if (report.kind == REPORT_DISPLACED && !witness.displaced)
        witness.displaced = report.what;
    if (report.kind == REPORT_LOADING)
        keep_driver(&report);
    if (report.kind == REPORT_LOADING || report.kind == REPORT_ASKING) {
        witness.step = report;
        witness.is_starting = true;
        witness.starting_pid = json_number_of(record, "pid");
    }
    if (report.kind == REPORT_PLATFORM_LISTED || report.kind == REPORT_NONE_LISTED ||
        report.kind == REPORT_LAYER_STARTED || report.kind == REPORT_LAYER_BROKEN ||
        report.kind == REPORT_LIBRARY_MISSING)
        witness.is_starting = false;
    if (report.level == REPORT_WARN || report.kind == REPORT_ISOLATED)
        keep_report(&report);
}

static void take_failure(struct json_value record)
{
    struct json_value function = json_member(record, "function"),
                      status = json_member(record, "status");

    for (size_t i = 0; i < witness.failure_count; i++) {
        const struct failed_call *known = &witness.failures[i];

        if (json_is(function, known->function) &&
            json_is(json_member(record, "driver"), known->driver) &&
            (json_is(status, known->status) || !*known->status))
            return;
    }

    struct failed_call call = {
        .function = json_text_of(record, "function"),
        .driver = json_text_of(record, "driver"),
        .status = json_text_of(record, "status"),
        .pid = json_number_of(record, "pid"),
        .seq = json_number_of(record, "seq"),
    };
    call.status = call.status ? call.status : "";
    if (call.function && call.driver)
        witness.failures[witness.failure_count++] = call;
}

static void ignore_line(void *context, const char *line)
{
    (void)context, (void)line;
}

static void take_trace(struct json_value record)
{
    struct json_value type = json_member(record, "type"), status = json_member(record, "status");

    tally_add(&witness.tally, record, &(struct sheet){ignore_line, NULL});
    if (json_is(type, "call") && status.document && !json_is(status, "CL_SUCCESS") &&
        witness.failure_count < WITNESS_MOST_FAILURES)
        take_failure(record);
    for (size_t i = 0; i < witness.failure_count && json_is(type, "note"); i++) {
        struct failed_call *call = &witness.failures[i];

        if (call->pid == json_number_of(record, "pid") &&
            call->seq == json_number_of(record, "seq") && call->notes.count < MOST_NOTES &&
            json_member(record, "text").document)
            strings_add(&call->notes, json_text_of(record, "text"));
    }
}

static bool drain(struct source *source)
{
    static struct json document;
    bool has_news = false;
    size_t length;

    for (const char *line; source->lines.file && (line = lines_next(&source->lines, &length));) {
        source->take(json_parse(&document, line, length));
        has_news = true;
    }
    return has_news;
}

static void close_source(const struct source *source)
{
    if (source->lines.file)
        (void)fclose(source->lines.file);
}

/* The trace is kept to a size, so the path may come to mean a new, shorter file. */
static bool catch_up(struct source *source)
{
    bool has_news = drain(source);
    FILE *fresh = system_open(source->path, "rb");
    bool is_new =
        fresh && (!source->lines.file || (fseek(fresh, 0, SEEK_END) == 0 &&
                                          (unsigned long long)ftell(fresh) < source->lines.offset));

    if (!is_new) {
        if (fresh)
            (void)fclose(fresh);
        return has_news;
    }
    drain(source);
    close_source(source);
    rewind(fresh);
    source->lines = (struct lines){.file = fresh, .may_grow = true};
    drain(source);
    return true;
}

static struct child *start(char **argv, bool keeps_stdout, const char *log, const char *trace)
{
    const char *settings[][2] = {
        {"CLSHIM_LOG", "info"},          {"CLSHIM_LOG_FORMAT", "json"},
        {"CLSHIM_LOG_FILE", log},        {"CLSHIM_TRACE", trace},
        {"CLSHIM_TRACE_FORMAT", "json"}, {"CLSHIM_TRACE_FILTER", "*"},
        {"CLSHIM_TRACE_MODE", "append"}, {"CLSHIM_TRACE_SIZE", "64M"},
    };
    struct strings command = {0};

    strings_add(&command, system_own_path());
    strings_add(&command, "run");
    strings_add(&command, "--");
    do
        strings_add(&command, *argv);
    while (*argv++);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        os_program_set(settings[i][0], settings[i][1]);

    struct child_options options = {0};
    if (keeps_stdout)
        options.output = CHILD_OUTPUT_TO_STDERR;

    struct child *child = child_start(command.items, &options);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        os_program_set(settings[i][0], NULL);
    return child;
}

const struct witness *run_monitor_run(char **argv, bool keeps_stdout, unsigned limit_ms)
{
    static struct source log = {.take = take_log}, trace = {.take = take_trace};

    log.path = format("%s/log", scratch_folder());
    trace.path = format("%s/trace", scratch_folder());

    struct child *child = start(argv, keeps_stdout, log.path, trace.path);
    for (unsigned quiet_ms = 0; !witness.ending.is_over;) {
        witness.ending = child_wait(child, TICK_MS);

        bool has_news = catch_up(&log);
        has_news |= catch_up(&trace);
        quiet_ms = has_news ? 0 : quiet_ms + TICK_MS;
        if (quiet_ms < limit_ms || witness.ending.is_over ||
            !(witness.is_starting || witness.tally.first_open))
            continue;
        witness.has_hung = true;
        child_kill(
            (uint32_t)(witness.is_starting ? witness.starting_pid : witness.tally.first_open->pid));
        child_kill(child_id(child));
    }
    close_source(&log);
    close_source(&trace);
    return &witness;
}
