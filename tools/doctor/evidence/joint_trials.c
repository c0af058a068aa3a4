#include "joint_trials.h"

#include "isolation/isolation.h"
#include "pool_array.h"

struct group {
    const struct tried_driver **members;
    size_t count;
};

static struct group empty_group(size_t room)
{
    return (struct group){must(calloc(room + 1, sizeof(void *))), 0};
}

static struct trial run_together(struct group group, bool isolates_last)
{
    struct candidate *drivers = must(calloc(group.count, sizeof *drivers));

    for (size_t i = 0; i < group.count; i++)
        drivers[i] = *group.members[i]->candidate;
    if (isolates_last)
        drivers[group.count - 1].wish = WISH_ASKED;
    return trial_run("together", drivers, group.count);
}

static bool lost_a_device(const struct trial *together, struct group group, size_t index)
{
    size_t devices = 0;

    for (size_t i = 0; i < together->report_count; i++) {
        const struct trial_report *report = &together->reports[i];

        if (report->library == index && trial_report_sets_aside(report->record.kind))
            return false;
    }
    for (size_t i = 0; i < together->device_count; i++)
        devices += together->devices[i].library == index;
    return devices < group.members[index]->trial.device_count;
}

/* The clash has no driver if all went well. */
static struct clash clash_in(const struct trial *together, struct group group)
{
    struct clash clash = {.failure = together->failure, .said = together->said};

    for (size_t i = 0; i < group.count && !clash.failure && !clash.loser; i++) {
        if (lost_a_device(together, group, i))
            clash.loser = group.members[i];
    }
    if (clash.failure || clash.loser)
        clash.driver = group.members[group.count - 1];
    return clash;
}

static struct clash try_group(struct group group, bool isolates_last)
{
    if (group.count < 2)
        return (struct clash){0};

    struct trial together = run_together(group, isolates_last);
    return clash_in(&together, group);
}

static const struct tried_driver *partner_of_last(struct group group)
{
    for (size_t i = 0; i + 1 < group.count; i++) {
        const struct tried_driver *pair[] = {group.members[i], group.members[group.count - 1]};

        if (try_group((struct group){pair, COUNT_OF(pair)}, false).driver)
            return pair[0];
    }
    return NULL;
}

/* Adds the drivers one at a time, so as to find the one that breaks the rest. */
static void find_clashes(struct group all, struct joint_trials *result)
{
    struct group sound = empty_group(all.count);

    for (size_t i = 0; i < all.count; i++) {
        sound.members[sound.count++] = all.members[i];

        struct clash clash = try_group(sound, false);
        if (!clash.driver)
            continue;
        clash.partner = partner_of_last(sound);
        if (clash.driver->candidate->wish == WISH_AUTO && isolation_is_possible())
            clash.isolation_cures = !try_group(sound, true).driver;
        *POOL_APPEND(result->clashes, result->clash_count) = clash;
        sound.count--;
    }
}

struct joint_trials joint_trials_run(const struct tried_drivers *drivers)
{
    struct group all = empty_group(drivers->count);
    struct joint_trials result = {0};

    for (size_t i = 0; i < drivers->count; i++) {
        const struct trial *alone = &drivers->items[i].trial;

        if (!alone->failure && !trial_was_refused(alone))
            all.members[all.count++] = &drivers->items[i];
    }
    if (all.count < 2)
        return result;

    struct trial together = run_together(all, false);
    for (size_t i = 0; i < together.report_count; i++) {
        struct trial_report *report = POOL_APPEND(result.reports, result.report_count);

        report->record = together.reports[i].record;
        report->library = (size_t)(all.members[together.reports[i].library] - drivers->items);
    }
    if (clash_in(&together, all).driver)
        find_clashes(all, &result);
    return result;
}
