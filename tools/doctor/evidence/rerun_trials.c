#include "rerun_trials.h"

#include "common/console.h"
#include "isolation/isolation.h"
#include "pool_array.h"

static void plan(struct reruns *list, struct change change, const struct tried_driver *left_out)
{
    *POOL_APPEND(list->items, list->count) = (struct rerun){change, left_out, false};
}

static struct change adding_to(const char *name, const char *separator, const char *item)
{
    const char *earlier = variables_get(name);

    if (earlier && *earlier)
        item = format("%s%s%s", earlier, separator, item);
    return variables_setting(name, item);
}

static bool has_sanitizer(const struct run *run)
{
    for (size_t i = 0; i < run->differences.count; i++) {
        const struct difference *difference = &run->differences.items[i];

        if (strcmp(difference->aspect, "runtimes") == 0 && strstr(difference->theirs, "asan"))
            return true;
    }
    for (const struct run_attempts *in = run->in_drivers; in; in = in->next) {
        for (size_t i = 0; i < in->attempts.failure_count; i++) {
            if (in->attempts.failures[i].kind == ATTEMPT_ADDRESS)
                return true;
        }
    }
    return false;
}

static bool has_isolated(const struct run *run)
{
    for (size_t i = 0; i < run->report_count; i++) {
        if (run->reports[i].kind == REPORT_ISOLATED)
            return true;
    }
    return false;
}

/* Changes that keep every driver come first, since they lose the user nothing. */
static struct changes switches_for(const struct run *failed, const struct tried_drivers *drivers)
{
    struct changes changes = {0};

    for (size_t i = 0; i < drivers->count; i++) {
        const struct tried_driver *driver = &drivers->items[i];

        if (driver->cure.change.count)
            variables_add(&changes, driver->cure.change);
        if (driver->vendor) {
            variables_add_unsettings(&changes, driver->vendor->variables);
            variables_add_switches(&changes, driver->vendor->switches);
        }
    }
    for (size_t i = 0; i < drivers->count; i++) {
        const struct vendor *vendor = drivers->items[i].vendor;

        if (vendor && vendor->cache_off[0])
            variables_add(&changes, variables_setting(vendor->cache_off[0], vendor->cache_off[1]));
    }
    if (has_sanitizer(failed))
        variables_add(&changes, adding_to("ASAN_OPTIONS", ":", "protect_shadow_gap=0"));
    variables_add_droppings(&changes);
    variables_add(&changes, variables_setting("CLSHIM_FALLBACK", "1"));
    if (has_isolated(failed))
        variables_add(&changes, variables_setting("CLSHIM_ISOLATE", "off"));
    if (isolation_is_possible())
        variables_add(&changes, variables_setting("CLSHIM_ISOLATE", "*"));
    variables_add(&changes, variables_setting("CLSHIM_PROBE", "1"));
    variables_add(&changes, variables_setting("CLSHIM_SYNC", "1"));
    return changes;
}

/* Leaving out a driver that crashes is a surer remedy than any switch that gets round it. */
static void plan_leaving_out(struct reruns *list, const struct tried_drivers *drivers, bool works)
{
    for (size_t i = 0; drivers->count > 1 && i < drivers->count; i++) {
        const struct tried_driver *driver = &drivers->items[i];
        bool is_useful = trial_is_good(&driver->trial) || driver->cure.gives_gpu;

        if (is_useful == works)
            plan(list, adding_to("CLSHIM_DRIVERS", ",", format("-%s", driver->candidate->name)),
                 driver);
    }
}

struct reruns rerun_trials_run(const struct run_request *request, const struct run *failed,
                               const struct tried_drivers *drivers)
{
    struct changes switches = switches_for(failed, drivers);
    struct run_request again = *request;
    struct reruns list = {0};

    plan(&list, (struct change){0}, NULL);
    plan_leaving_out(&list, drivers, false);
    for (size_t i = 0; i < switches.count; i++)
        plan(&list, switches.items[i], NULL);
    plan_leaving_out(&list, drivers, true);
    again.keeps_stdout = true;
    again.watches = false;
    for (size_t i = 0; i < list.count; i++) {
        struct rerun *rerun = &list.items[i];

        complain(0, "running it again, %zu of at most %zu", i + 1, list.count);
        variables_apply(&rerun->change);

        const struct run *run = run_monitor_run(&again);
        variables_undo(&rerun->change);

        /* A program that gives up quietly where there is no platform is not cured. */
        rerun->works = !run->has_hung && run->ending.status == 0 && run->has_platform;
        list.was_interrupted = run->ending.was_interrupted;
        if (rerun->works || list.was_interrupted)
            list.count = i + 1;
    }
    return list;
}
