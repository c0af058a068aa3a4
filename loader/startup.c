#include "startup.h"

#include "devices.h"
#include "exports.h"
#include "fallback/fallback.h"
#include "layers.h"
#include "log.h"
#include "plan.h"
#include "probe.h"
#include "report.h"
#include "roster.h"
#include "route.h"
#include "trace/trace.h"

_Atomic(const struct api_table *) startup_published;

/* The process in which a thread has taken on start-up. Unlike a lock, this lets a forked child see
 * that the thread is not among its own. */
static _Atomic uint32_t starting_process;

/* What lies below the layers. */
static const struct api_table *bottom = &route_table;

/* From here on the process has run other people's code, and start-up cannot be repeated. */
static atomic_bool has_opened_libraries;

static void report_platforms(const struct setting *default_index)
{
    size_t count;
    struct vendor **vendors = roster_list(&count);

    for (size_t i = 0; i < count && report_wants(REPORT_INFO); i++) {
        const struct vendor *vendor = vendors[i];
        char digits[24];
        struct text index = TEXT_IN(digits);

        text_add_format(&index, "%zu", i);
        report_format(REPORT_PLATFORM_LISTED, NULL, text_string(&index), "[%s] %s, %s, ICD %d, %s",
                      vendor->driver->tag, vendor->name ? vendor->name : "no name",
                      vendor->version_text ? vendor->version_text : "no version",
                      vendor->is_icd2 ? 2 : 1, vendor->driver->path);
    }
    if (!count)
        report(REPORT_NONE_LISTED, NULL, NULL, NULL);
    else if (!route_key_platform(NULL).handle)
        report_format(REPORT_DEFAULT_MISSING, "OCL_ICD_DEFAULT_PLATFORM", default_index->text,
                      "%zu", count);
}

static void start_drivers(const struct settings *settings)
{
    struct candidates list = {0};

    plan_find_drivers(settings, &list);
    plan_choose_drivers(settings, &list);
    if (settings->of[SETTING_PROBE].number)
        probe_drivers(&list, NULL, (unsigned)settings->of[SETTING_PROBE_TIMEOUT].number);
    route_set_default(settings->of[SETTING_DEFAULT].number);
    has_opened_libraries = true;
    plan_load_drivers(settings, &list);
    if (settings->of[SETTING_DEVICES].text)
        devices_choose(settings->of[SETTING_DEVICES].text);
    fallback_start(settings->of[SETTING_FALLBACK].number);
    report_platforms(&settings->of[SETTING_DEFAULT]);
}

static void start_layers(const struct settings *settings)
{
    struct candidates list = {0};

    plan_layers(settings, &list);
    layers_start(&list, bottom, settings->of[SETTING_LEGACY_EXIT].number);
    candidates_free(&list);
}

static void on_exit_begun(void)
{
    layers_stop();
    trace_leave_drivers();
}

static void start(void)
{
    struct settings settings;

    settings_read(&settings);
    log_start(&settings);
    settings_report(&settings);
    bottom = trace_start(&settings);
    start_drivers(&settings);
    trace_list_drivers();
    start_layers(&settings);
    settings_free(&settings);

    /* Registered after the layers' and drivers' static destructors, so that it runs before them. */
    if (layers_head(bottom) != &route_table && !platform_at_exit(on_exit_begun))
        report(REPORT_NO_MEMORY, NULL, "the work to be done at exit", NULL);
}

/* The starting thread did not survive the fork. It may have left locks held in the C library, and
 * half initialised a library that other drivers share, so nothing more is opened. */
static void start_in_orphan(void)
{
    report(REPORT_FORKED, NULL, NULL, NULL);
    roster_salvage();
}

static void start_and_publish(void)
{
    platform_thread_mark(true);
    platform_stay_loaded();
    if (has_opened_libraries)
        start_in_orphan();
    else
        start();

    const struct api_table *head = layers_head(bottom);
    atomic_store_explicit(&startup_published, head, memory_order_release);
    exports_open_gates(head);
    platform_thread_mark(false);
}

const struct api_table *startup_run(void)
{
    if (platform_thread_is_marked())
        return bottom;

    struct platform_errors errors = platform_errors_save();
    int cancel = platform_cancel_defer();
    uint32_t self = platform_process_id();

    while (!startup_published) {
        if (atomic_exchange(&starting_process, self) != self)
            start_and_publish();
        else
            platform_sleep_ms(1);
    }
    platform_cancel_allow(cancel);
    platform_errors_restore(errors);
    return startup_published;
}
