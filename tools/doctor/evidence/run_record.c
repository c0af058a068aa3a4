#include "run_record.h"

#include "doctor/knowledge/vendors.h"
#include "os_path.h"
#include "pool_array.h"

#include <signal.h>

static const void *key_of(uint64_t id)
{
    return (const void *)(uintptr_t)id;
}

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
static void keep_report(struct run *run, const struct report *report)
{
    for (size_t i = 0; i < run->report_count; i++) {
        const struct report *known = &run->reports[i];

        if (known->kind == report->kind && is_same(known->where, report->where) &&
            is_same(known->what, report->what))
            return;
    }
    if (run->report_count < RUN_MOST_REPORTS)
        run->reports[run->report_count++] = *report;
}

static const struct candidate *find_library(const struct candidates *list, const char *library)
{
    for (size_t i = 0; i < list->count; i++) {
        if (is_same(list->items[i].library, library))
            return &list->items[i];
    }
    return NULL;
}

/* NULL if its library's name will do. */
static const char *name_for(const struct run *run, const struct report *loading)
{
    const struct candidate *known = find_library(run->known, loading->what);
    const char *file = os_path_name(loading->where);

    if (known)
        return known->name;
    if (text_ends_with(file, ".icd"))
        return format("%.*s", (int)(strlen(file) - strlen(".icd")), file);
    return NULL;
}

static void keep_driver(struct run *run, const struct report *loading)
{
    size_t index = run->drivers.count;

    if (!loading->where || !loading->what || find_library(&run->drivers, loading->what) ||
        list_matches("*.lay, OPENCL_LAYERS, *\\Layers*", loading->where))
        return;
    candidates_add_library(&run->drivers, loading->what, loading->where);

    const char *name = name_for(run, loading);
    if (index < run->drivers.count && name) {
        free(run->drivers.items[index].name);
        run->drivers.items[index].name = text_copy(name);
    }
}

static bool ends_a_step(enum report_kind kind)
{
    return kind == REPORT_PLATFORM_LISTED || kind == REPORT_NONE_LISTED ||
           kind == REPORT_LAYER_STARTED || kind == REPORT_LAYER_BROKEN ||
           kind == REPORT_LIBRARY_MISSING;
}

static void take_log(struct run *run, struct json_value record)
{
    struct json_value level = json_member(record, "level");
    uint64_t pid = json_number_of(record, "pid");
    struct report report = {
        .level = REPORT_INFO,
        .where = json_text_of(record, "where"),
        .what = json_text_of(record, "what"),
        .cause = json_text_of(record, "cause"),
    };

    if (!kind_in(record, &report.kind))
        return;
    if (json_is(level, "warn") || json_is(level, "error"))
        report.level = REPORT_WARN;
    run->has_started = true;
    run->has_platform |= report.kind == REPORT_PLATFORM_LISTED;
    map_put(&run->reporting_pids, key_of(pid), run);
    if (report.kind == REPORT_DISPLACED && !run->displaced)
        run->displaced = report.what;
    if (report.kind == REPORT_LOADING)
        keep_driver(run, &report);
    if ((report.kind == REPORT_LOADING || report.kind == REPORT_ASKING) && report.what) {
        run->step = report;
        run->is_starting = true;
        run->starting_pid = pid;
    }
    if (ends_a_step(report.kind))
        run->is_starting = false;
    if (report.level == REPORT_WARN || report.kind == REPORT_ISOLATED)
        keep_report(run, &report);
}

/* The driver that a record's thread is in, or that started it; or NULL. The log does not say which
 * thread is starting up. */
static const char *driver_of_thread(const struct run *run, struct json_value record)
{
    uint64_t tid = json_number_of(record, "tid");
    const struct run_call *call = run_calls_of_thread(&run->calls, tid);
    const char *starter = map_get(&run->drivers_threads, key_of(tid));

    if (starter)
        return starter;
    if (run->is_starting && run->starting_pid == json_number_of(record, "pid"))
        return run->step.what;
    if (call)
        return call->driver;
    return NULL;
}

static struct attempts *attempts_in(struct run *run, const char *driver)
{
    const struct candidate *candidate = find_library(&run->drivers, driver);
    struct run_attempts **link = &run->in_drivers;

    if (candidate)
        driver = candidate->name;
    while (*link && strcmp((*link)->driver, driver) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = must(calloc(1, sizeof **link));
        (*link)->driver = driver;
    }
    return &(*link)->attempts;
}

static const char *text_in(struct json_value record, const char *member)
{
    const char *text = json_text_of(record, member);

    if (!text)
        return "";
    return text;
}

static void take_attempt(struct run *run, struct json_value record)
{
    const char *driver = driver_of_thread(run, record);
    struct attempt attempt = {
        .subject = text_in(record, "subject"),
        .kind = (enum attempt_kind)json_number_of(record, "attempt"),
        .error = (int)json_number_of(record, "error"),
        .barrier =
            {
                .kind = (enum barrier_kind)json_number_of(record, "barrier"),
                .path = text_in(record, "path"),
                .user = text_in(record, "user"),
                .group = text_in(record, "group"),
                .group_id = (unsigned long)json_number_of(record, "group_id"),
                .label = text_in(record, "label"),
            },
    };

    if (driver)
        misses_note(attempts_in(run, driver), attempt);
    if (text_starts_with(attempt.subject, "/dev/") &&
        list_matches(vendors_gpu_nodes, attempt.subject))
        misses_note(&run->on_nodes, attempt);
    if (text_ends_with(attempt.subject, ".icd") || strstr(attempt.subject, "/OpenCL/vendors")) {
        run->read_registrations = true;
        map_put(&run->reporting_pids, key_of(json_number_of(record, "pid")), run);
    }
}

static void take_spawn(struct run *run, struct json_value record)
{
    const void *spawned = key_of(json_number_of(record, "spawned"));
    const char *driver = driver_of_thread(run, record);

    if (driver)
        map_put(&run->drivers_threads, spawned, (void *)driver);
    else
        map_remove(&run->drivers_threads, spawned);
}

static void take_fault(struct run *run, struct json_value record)
{
    run->fault = (struct run_fault){
        .signal_number = (int)json_number_of(record, "signal"),
        .pid = json_number_of(record, "pid"),
        .tid = json_number_of(record, "tid"),
        .driver = driver_of_thread(run, record),
        .code = text_in(record, "code"),
        .is_in_program = json_is(json_member(record, "in_program"), "true"),
    };
}

static void take_loader(struct run *run, struct json_value record)
{
    if (json_is(json_member(record, "is_ours"), "true"))
        run->had_our_loader = true;
    else
        run->other_loader = json_text_of(record, "path");
}

static void take_difference(struct run *run, struct json_value record)
{
    struct differences *list = &run->differences;
    const char *aspect = text_in(record, "aspect");

    if (!map_get(&run->reporting_pids, key_of(json_number_of(record, "pid"))))
        return;
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].aspect, aspect) == 0)
            return;
    }
    *POOL_APPEND(list->items, list->count) =
        (struct difference){aspect, json_text_of(record, "theirs"), json_text_of(record, "ours")};
}

static void take_watched(struct run *run, struct json_value type, struct json_value record)
{
    if (json_is(type, "attempt"))
        take_attempt(run, record);
    else if (json_is(type, "spawn"))
        take_spawn(run, record);
    else if (json_is(type, "fault"))
        take_fault(run, record);
    else if (json_is(type, "loader"))
        take_loader(run, record);
    else if (json_is(type, "difference"))
        take_difference(run, record);
    else if (json_is(type, "begun"))
        run->was_watched = true;
    else if (json_is(type, "given_up"))
        run->watch_gave_up = true;
}

void run_record_take(struct run *run, struct json_value record)
{
    struct json_value watch = json_member(record, "watch");

    if (watch.document) {
        take_watched(run, watch, record);
    } else if (json_member(record, "type").document) {
        run_calls_take(&run->calls, record);

        /* A driver may also be asked for its devices within a later call. */
        if (json_is(json_member(record, "type"), "call") &&
            json_number_of(record, "pid") == run->starting_pid)
            run->is_starting = false;
    } else {
        take_log(run, record);
    }
}
