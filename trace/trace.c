#include "trace.h"

#include "checks/checks.h"
#include "checks/handles.h"
#include "events/devices.h"
#include "events/filter.h"
#include "events/track.h"
#include "formats/formats.h"
#include "os_process.h"
#include "os_run.h"
#include "pending.h"
#include "report.h"
#include "roster.h"
#include "totals/words.h"
#include "wrappers.h"

static atomic_bool is_on;
static struct api_table table;

/* A slot that keeps its routing function keeps its open gate too. */
static void fill_table(const struct api_table *below)
{
    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        bool is_query = slot == API_clGetExtensionFunctionAddress ||
                        slot == API_clGetExtensionFunctionAddressForPlatform;
        bool is_needed = trace_filter.shows_function[slot] || checks_following[slot] ||
                         track_needs(&trace_functions[slot]) || is_query;

        table.slot[slot] = below->slot[slot];
        if (is_needed)
            table.slot[slot] = wrappers_table.slot[slot];
    }
}

bool trace_is_wanted(const struct settings *settings)
{
    return settings->of[SETTING_TRACE].number != SETTING_OUTPUT_OFF ||
           settings->of[SETTING_PROFILE].number || settings->of[SETTING_SYNC].number;
}

static void after_fork_in_child(void)
{
    objects_after_fork_in_child();
    threads_after_fork_in_child();
    output_after_fork_in_child();
    checks_after_fork_in_child();
    if (formats_chosen.after_fork_in_child)
        formats_chosen.after_fork_in_child();
}

static void write_header_again(struct writer *writer)
{
    formats_write_header(thread_of(writer));
}

static bool prepare(const struct settings *settings)
{
    formats_choose(settings);
    if (!threads_start(formats_chosen.style.is_json))
        return report(REPORT_OUTPUT_FAILED, NULL, "the trace", "no thread-local storage is left");
    if (!objects_start() || !forks_start(after_fork_in_child))
        return report(REPORT_OUTPUT_FAILED, NULL, "the trace", "memory ran short");
    return output_start(settings, &formats_chosen.style, write_header_again);
}

static void note_run(void)
{
    char line[WORDS_LONGEST + 1];
    struct text command = TEXT_IN(line), time = TEXT_IN(trace_setup.time);

    os_run_command(&command);
    trace_setup.command = words_keep(line, command.length);
    os_run_time(&time);
    text_string(&time);
}

const struct api_table *trace_start(const struct settings *settings, struct trace_below below)
{
    bool shows_calls = settings->of[SETTING_TRACE].number != SETTING_OUTPUT_OFF;

    if (!prepare(settings))
        return below.table;
    trace_setup = (struct trace_setup){
        .below = below,
        .origin_ns = os_clock_ns(),
        .profiles = settings->of[SETTING_PROFILE].number,
        .syncs = settings->of[SETTING_SYNC].number,
        .writes_file = settings->of[SETTING_TRACE].number == SETTING_OUTPUT_FILE,
        .is_filtered = settings->of[SETTING_TRACE_FILTER].text != NULL,
        .weighs_objects = formats_chosen.shows_leaks,
    };
    selection_parse(&trace_setup.sync_except, settings->of[SETTING_SYNC_EXCEPT].text);
    if (settings->of[SETTING_PROFILE_FOLDER].text)
        trace_setup.profile_folder = text_copy(settings->of[SETTING_PROFILE_FOLDER].text);
    pending_start(below.table);
    note_run();
    if (shows_calls)
        filter_start(settings->of[SETTING_TRACE_FILTER].text);
    else
        filter_start("-*");
    tags_start(formats_chosen.style.is_json);
    handles_start();
    checks_start();
    fill_table(below.table);
    is_on = true;
    return &table;
}

static void with_thread(void (*work)(struct trace_thread *))
{
    struct trace_thread *thread = thread_enter();

    if (thread) {
        thread_now_ns(thread);
        work(thread);
        thread_leave(thread);
    }
}

void trace_list_drivers(void)
{
    size_t count;
    struct icd_platform **platforms = roster_list(&count);

    if (!is_on)
        return;
    filter_check_drivers();
    for (size_t i = 0; i < count && formats_chosen.header; i++)
        devices_learn(platforms[i]);
    with_thread(formats_write_header);
    tags_complete();
}

void trace_learn_drivers(void)
{
    if (is_on)
        tags_complete();
}

void trace_before_fork(void)
{
    forks_before();
}

void trace_after_fork(void)
{
    forks_after();
}

void trace_at_exit(void)
{
    if (is_on)
        with_thread(checks_at_exit);
}

static void finish(struct trace_thread *thread)
{
    if (formats_chosen.finish)
        formats_chosen.finish(thread);
    checks_finish(thread);
}

/* A thread that is in a call keeps its window, and closes it if the call returns. */
void trace_at_unload(void)
{
    if (!is_on)
        return;
    forks_settle();
    with_thread(finish);
    if (output_finish())
        threads_visit_idle(output_tidy);
}
