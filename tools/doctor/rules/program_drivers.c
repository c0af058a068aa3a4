#include "program_drivers.h"

#include "common/remedies/remedy.h"
#include "doctor/evidence/pool_array.h"
#include "doctor/report/describe.h"
#include "program_ending.h"
#include "refusals.h"
#include "running_process.h"

/* An invalid argument is the program's own mistake, and owes nothing to its circumstances. */
static bool fared_worse(const struct situation *situation, const struct run *run,
                        const struct tried_driver *driver)
{
    for (size_t i = 0; i < run->report_count; i++) {
        if (run->reports[i].kind != REPORT_ISOLATED &&
            tried_drivers_find(&situation->drivers, run->reports[i].what) == driver)
            return true;
    }
    for (size_t i = 0; i < run->calls.failure_count; i++) {
        const struct run_call *call = &run->calls.failures[i];

        if (strcmp(call->driver, driver->candidate->name) == 0 &&
            !text_starts_with(call->status, "CL_INVALID_"))
            return true;
    }
    return run_monitor_saw_failure(run) && program_ending_is_in_opencl(run);
}

/* A driver that uses its cache misses many files in it, which a trial with none does not. */
static struct misses telling_misses(struct attempts *attempts)
{
    struct misses all = misses_sift(attempts), telling = {0};

    for (size_t i = 0; i < all.count; i++) {
        const struct miss *miss = &all.items[i];

        if (refusals_is_firm(miss) || miss->kind == MISS_LIBRARY || miss->kind == MISS_PROGRAM ||
            list_matches(vendors_gpu_nodes, miss->name))
            *POOL_APPEND(telling.items, telling.count) = *miss;
    }
    return telling;
}

/* Returns whether the driver missed anything that it has in a trial. */
static bool check_misses(const struct run *run, const struct tried_driver *driver,
                         struct attempts *attempts)
{
    struct misses misses = telling_misses(attempts);
    bool has_failed = run_monitor_saw_failure(run);

    if (!misses.count)
        return false;

    struct misses usual = driver->trial.misses;
    if (trial_is_good(&driver->trial))
        usual = tried_drivers_watch(driver->candidate);
    misses = misses_beyond(&misses, &usual);

    const struct miss *refusal = refusals_first_firm(&misses);
    if (refusal) {
        struct finding finding = refusals_finding(driver->candidate->name, refusal);

        finding.is_problem |= has_failed;
        findings_add(finding);
    }
    refusals_add_all(driver->candidate->name, &misses, refusal, !has_failed);
    return misses.count > 0;
}

void program_drivers_check_circumstances(const struct situation *situation, struct run *run,
                                         const char *name)
{
    struct misses on_nodes = misses_sift(&run->on_nodes);
    bool may_matter = run_monitor_saw_failure(run);

    for (size_t i = 0; i < on_nodes.count; i++) {
        if (on_nodes.items[i].barrier.kind)
            findings_add(refusals_of_node(&on_nodes.items[i].barrier));
    }
    for (struct run_attempts *in = run->in_drivers; in; in = in->next) {
        const struct tried_driver *driver = tried_drivers_find(&situation->drivers, in->driver);

        if (driver && fared_worse(situation, run, driver))
            may_matter |= check_misses(run, driver, &in->attempts);
    }
    running_process_check_differences(name, &run->differences, !may_matter);
}

/* What also goes wrong without the program has been explained already. */
static void check_report(const struct situation *situation, const struct run *run,
                         const struct report *report)
{
    const struct tried_driver *driver = tried_drivers_find(&situation->drivers, report->what);
    struct finding finding = findings_from_report(report);

    if (!driver) {
        finding.is_problem = false;
        if (report->kind != REPORT_NONE_LISTED)
            findings_add(finding);
        return;
    }
    describe_driver_in_program(driver, finding.cause);
    if (report->kind == REPORT_ISOLATED) {
        finding.code = "own_library_clash";
        finding.is_problem = false;
        finding.needs_no_action = !run->displaced;
        finding.remedy = NULL;
        if (run->displaced)
            finding.remedy = "The program's own loader cannot do that, so start it with clshim run";
    } else if (trial_working_devices(&driver->trial)) {
        finding.code = "fails_in_program";
        finding.cause = format("it works alone, but in the program %s", finding.cause);
        finding.remedy = "Unless another finding says why, the program's own libraries, or "
                         "variables that it sets, are the likely cause";
    } else {
        return;
    }
    findings_add(finding);
}

void program_drivers_check_reports(const struct situation *situation, const struct run *run)
{
    for (size_t i = 0; i < situation->drivers.count; i++) {
        const struct tried_driver *driver = &situation->drivers.items[i];

        if (run->is_starting && strcmp(run->step.what, driver->candidate->library) == 0)
            describe_driver_in_program(driver, "it did not finish starting");
        else
            describe_driver_in_program(driver, "it loaded");
    }
    for (size_t i = 0; i < run->report_count; i++)
        check_report(situation, run, &run->reports[i]);
}

static const char *rerun_words(const struct rerun *rerun)
{
    if (rerun->left_out)
        return format("without the driver %s", rerun->left_out->candidate->name);
    if (!rerun->change.count)
        return "as it was";
    return advice_change_words(&rerun->change);
}

/* Every run was under clshim run, so where that makes a difference it is part of the remedy. */
static const char *rerun_command(const struct situation *situation, const struct rerun *rerun,
                                 char **argv)
{
    const char *command = advice_change_command(&rerun->change);

    if (rerun->left_out)
        return format("%s run --drivers=%s -- %s", remedy_own_command(),
                      remedy_quote(rerun->change.variables[0].value), remedy_command_line(argv));
    if (situation->loader_is_foreign)
        return format("%s && %s run -- %s", command, remedy_own_command(),
                      remedy_command_line(argv));
    return command;
}

void program_drivers_check_reruns(const struct situation *situation, const struct reruns *reruns,
                                  char **argv)
{
    const struct rerun *last = &reruns->items[reruns->count - 1];
    struct fact *program = fact_member(facts_root(), "program");
    struct finding finding = {.is_problem = true, .subject = argv[0]};
    struct strings tried = {0};

    for (size_t i = 0; i < reruns->count; i++) {
        struct fact *fact = fact_append(program, "tried");

        strings_add(&tried, rerun_words(&reruns->items[i]));
        fact_text(fact, "change", tried.items[i]);
        fact_flag(fact, "works", reruns->items[i].works);
    }
    if (!last->works) {
        finding.is_problem = false;
        finding.code = "not_cured";
        finding.cause = format("it also fails %s", strings_join(&tried, "; ", SIZE_MAX));
        if (reruns->was_interrupted)
            finding.cause = "trying it again was interrupted";
    } else if (reruns->count == 1) {
        finding.code = "fails_at_times";
        finding.cause = "it worked when it was run again with no change, so no remedy can be tried";
    } else {
        finding.code = "cured";
        finding.cause = format("it works %s", rerun_words(last));
        finding.remedy = "This was tried, and cures it";
        finding.command = rerun_command(situation, last, argv);
    }
    findings_add(finding);
}
