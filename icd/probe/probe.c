#include "probe.h"

#include "heap.h"
#include "order.h"
#include "os_devices.h"
#include "os_file.h"
#include "os_image.h"
#include "os_path.h"
#include "plan.h"
#include "protocol.h"
#include "report.h"
#include "trials.h"

#include <stdlib.h>

#define HELPER "clshim-probe" OS_PROGRAM_SUFFIX

enum {
    /* How many times the limit to wait for another process's probe. That process may be stopped. */
    MOST_LIMITS_WAITED = 3
};

static char *cache_note;

const char *probe_cache_note(void)
{
    if (!cache_note)
        return "";
    return cache_note;
}

char *probe_find_helper(const char *library)
{
    char *real = os_path_resolve(library);

    if (!real)
        return NULL;

    char *path = os_path_beside(real, HELPER);
    if (path && os_file_kind(path) == OS_FILE_MISSING) {
        free(path);
        path = os_path_beside(real, "clshim/" HELPER);
    }
    free(real);
    return path;
}

static bool run_trials(const struct candidates *list, const char *loader, unsigned timeout_ms,
                       struct verdicts *verdicts)
{
    char *own_path = NULL;
    char *helper = NULL;

    if (!loader)
        loader = own_path = os_own_image_path();
    if (loader)
        helper = probe_find_helper(loader);
    if (!helper)
        report(REPORT_PROBE_IMPOSSIBLE, NULL, HELPER, "its folder could not be worked out");

    bool is_complete = helper && trials_run(list, helper, loader, timeout_ms, verdicts);
    free(helper);
    free(own_path);
    return is_complete;
}

static bool recall(const struct verdicts_cache *cache, struct verdicts *verdicts)
{
    if (!verdicts_load(cache, verdicts))
        return false;
    cache_note =
        text_join(" (as the probe's cache remembers; delete ", cache->path, " to try again)");
    return true;
}

static void fill_verdicts(const struct candidates *list, const struct probe_options *options,
                          struct verdicts *verdicts)
{
    unsigned timeout_ms = options->timeout_ms;
    uint64_t devices_stamp = os_devices_stamp();
    struct verdicts_cache cache = {.hides_devices = options->hides_devices && devices_stamp};

    if (!timeout_ms)
        timeout_ms = PROBE_DEFAULT_TIMEOUT_MS;
    verdicts_locate(&cache, list, timeout_ms, devices_stamp);
    if (options->share)
        cache.key = text_hash(cache.key, options->share, strlen(options->share));
    if (!recall(&cache, verdicts)) {
        struct os_claim *claim = verdicts_claim(&cache, MOST_LIMITS_WAITED * timeout_ms);

        if (!recall(&cache, verdicts)) {
            bool is_complete = run_trials(list, options->loader, timeout_ms, verdicts);

            /* Nothing would show when a survey is out of date. */
            for (size_t i = 0; !devices_stamp && i < verdicts->count; i++)
                survey_free(&verdicts->items[i].survey);
            if (is_complete)
                verdicts_save(&cache, verdicts);
        }
        if (claim)
            os_claim_drop(claim);
    }
    free(cache.path);
}

/* There are none if memory is short. */
static struct verdicts find_verdicts(const struct candidates *list,
                                     const struct probe_options *options)
{
    struct verdicts verdicts = {0};

    free(cache_note);
    cache_note = NULL;
    if (!list->count)
        return verdicts;
    verdicts.items = heap_zeroed(list->count, sizeof *verdicts.items);
    if (!verdicts.items) {
        report(REPORT_PROBE_IMPOSSIBLE, NULL, HELPER, "memory ran short");
        return verdicts;
    }
    verdicts.count = list->count;
    fill_verdicts(list, options, &verdicts);
    return verdicts;
}

/* Returns whether the driver stays in the list. */
static bool apply(struct candidate *candidate, struct verdict *verdict)
{
    if (*verdict->failure)
        return report_format(REPORT_PROBE_FAILED, candidate->source, candidate->library, "%s%s",
                             verdict->failure, probe_cache_note());
    if (verdict->needs_isolation)
        candidate->wish = WISH_PROBED;
    candidate->survey = verdict->survey;
    verdict->survey = (struct survey){0};
    return true;
}

/* Frees the verdicts. */
static void apply_all(struct candidates *list, struct verdicts *verdicts)
{
    for (size_t i = 0, kept = 0; i < verdicts->count; i++) {
        if (apply(&list->items[kept], &verdicts->items[i]))
            kept++;
        else
            candidates_remove(list, kept);
    }
    verdicts_clear(verdicts);
    free(verdicts->items);
}

void probe_drivers(struct candidates *list, const struct probe_options *options)
{
    struct verdicts verdicts = find_verdicts(list, options);

    apply_all(list, &verdicts);
}

static bool has_added(const struct candidates *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].is_added)
            return true;
    }
    return false;
}

/* The program keeps its own drivers as it had them. If one of those fails in the trial, an added
 * one may be the cause, so none is added. */
static void blame_only_added(const struct candidates *list, struct verdicts *verdicts)
{
    const char *harmed = NULL;

    for (size_t i = 0; i < verdicts->count; i++) {
        struct verdict *verdict = &verdicts->items[i];

        survey_free(&verdict->survey);
        if (list->items[i].is_added)
            continue;
        if (*verdict->failure || verdict->needs_isolation)
            harmed = list->items[i].name;
        *verdict = (struct verdict){0};
    }
    for (size_t i = 0; harmed && i < verdicts->count; i++) {
        struct text failure = TEXT_IN(verdicts->items[i].failure);

        if (!list->items[i].is_added || *failure.data)
            continue;
        text_add_format(&failure, "was tried beside the program's own %s, which then failed",
                        harmed);
        text_string(&failure);
    }
}

static void probe_added(struct candidates *list, struct probe_options options)
{
    options.hides_devices = false;

    struct verdicts verdicts = find_verdicts(list, &options);
    blame_only_added(list, &verdicts);
    apply_all(list, &verdicts);
}

static void remove_empty(struct candidates *list)
{
    for (size_t i = 0; i < list->count;) {
        const struct candidate *candidate = &list->items[i];

        if (!candidate->survey.offers_nothing) {
            i++;
            continue;
        }
        report(REPORT_PROBED_EMPTY, candidate->source, candidate->library, probe_cache_note());
        candidates_remove(list, i);
    }
}

void probe_if_wanted(const struct settings *settings, struct candidates *list)
{
    const struct setting *wish = &settings->of[SETTING_PROBE];
    const struct probe_options options = {
        .timeout_ms = (unsigned)settings->of[SETTING_PROBE_TIMEOUT].number,
        .share = settings->of[SETTING_ISOLATE_SHARE].text,
        .hides_devices = settings->of[SETTING_DEVICES].text != NULL,
    };

    if (wish->number) {
        probe_drivers(list, &options);
        order_forecast(list, plan_sorts_platforms(settings));
        remove_empty(list);
    } else if (!wish->text && has_added(list)) {
        probe_added(list, options);
    }
}
