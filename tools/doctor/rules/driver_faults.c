#include "driver_faults.h"

#include "common/remedies/remedy.h"
#include "doctor/knowledge/symptoms.h"
#include "doctor/report/describe.h"
#include "hardware.h"
#include "refusals.h"
#include "registrations.h"

enum {
    MOST_FAULTS = 16
};

struct faults {
    struct finding items[MOST_FAULTS];
    size_t count;
};

static void keep_fault(struct faults *faults, struct finding finding)
{
    if (faults->count < MOST_FAULTS)
        faults->items[faults->count++] = finding;
}

static struct finding crash_of(const struct candidate *library, const struct trial *trial)
{
    struct finding finding = {
        .is_problem = true,
        .code = "crash",
        .subject = library->source,
        .cause = format("%s %s", library->library, trial->failure),
        .remedy = "Update or reinstall it",
    };

    if (trial->timed_out)
        finding.code = "hang";
    if (trial_report(trial, REPORT_ISOLATED)) {
        finding.remedy = "It was isolated. Try it without that";
        finding.command = remedy_set("CLSHIM_ISOLATE", format("auto,-%s", library->name));
    }
    return finding;
}

/* The last has what the driver printed. */
static struct faults faults_in(const struct candidate *library, const struct trial *trial)
{
    struct faults faults = {0};

    for (size_t i = 0; i < trial->report_count; i++) {
        if (trial_report_refuses(trial->reports[i].record.kind))
            keep_fault(&faults, findings_from_report(&trial->reports[i].record));
    }
    for (size_t i = 0; i < trial->device_count; i++) {
        const struct trial_device *device = &trial->devices[i];

        if (device->kernel && !device->works)
            keep_fault(&faults, (struct finding){
                                    .is_problem = true,
                                    .code = "kernel_failed",
                                    .subject = library->name,
                                    .cause = format("a small kernel fails on %s: %s", device->name,
                                                    device->kernel),
                                    .remedy = "Update or reinstall the driver",
                                });
    }
    if (trial->failure)
        keep_fault(&faults, crash_of(library, trial));
    if (faults.count)
        faults.items[faults.count - 1].said = trial->said;
    return faults;
}

static const char *symptom_in(const struct trial *trial, const struct finding *finding)
{
    const char *remedy = symptoms_remedy(finding->cause);

    for (size_t i = 0; i < trial->said.count && !remedy; i++)
        remedy = symptoms_remedy(trial->said.items[i]);
    return remedy;
}

static bool has_other_working(const struct situation *situation)
{
    return tried_drivers_working_devices(&situation->drivers) > 0;
}

static struct finding variable_finding(const struct situation *situation,
                                       const struct tried_driver *driver)
{
    const struct change *change = &driver->cure.change;
    const char *name = change->variables[change->count - 1].name;
    const char *before = change->variables[change->count - 1].before;
    struct finding finding = {
        .code = "needs_variable",
        .subject = driver->candidate->name,
        .cause = format("it offers no device without %s", name),
        .remedy = "This was tried, and cures it",
    };

    if (before) {
        finding.code = "variable_wrong";
        finding.cause = format("it offers no device with %s=%s", name, before);
    } else if (driver->vendor && driver->vendor->serves_any_gpu) {
        finding.needs_no_action =
            has_other_working(situation) &&
            !(driver->cure.gives_gpu && hardware_has_idle_gpu(&situation->drivers));
    }
    return finding;
}

static void add_with_cure(const struct situation *situation, const struct tried_driver *driver,
                          const struct faults *faults)
{
    const struct miss *refusal = refusals_first_firm(&driver->trial.misses);
    struct finding finding = variable_finding(situation, driver);

    if (faults->count) {
        finding = faults->items[0];
        finding.remedy =
            format("It was tried %s, and works", advice_change_words(&driver->cure.change));
    }
    if (refusal)
        finding.cause = format("%s; %s", finding.cause,
                               refusals_finding(driver->candidate->name, refusal).cause);
    if (situation->is_of_process) {
        finding.is_problem |= !finding.needs_no_action;
        finding.remedy = format(
            "%s. Make the change where the process is started, as in its service's definition",
            finding.remedy);
    }
    finding.command = advice_change_command(&driver->cure.change);
    finding.said = driver->trial.said;
    findings_add(finding);
}

/* Mesa can always offer the CPU, which says nothing of why it does not offer the GPU. */
static bool is_cured(const struct situation *situation, const struct tried_driver *driver)
{
    const struct change *change = &driver->cure.change;

    if (!change->count)
        return false;
    if (!driver->vendor || !driver->vendor->serves_any_gpu || driver->cure.gives_gpu)
        return true;
    return hardware_explain(situation, driver) != HARDWARE_AT_FAULT ||
           !change->variables[change->count - 1].before;
}

static const char *what_was_checked(const struct tried_driver *driver, enum hardware hardware)
{
    const struct machine *machine = machine_get();
    struct strings checks = {0};

    if (hardware == HARDWARE_PRESENT)
        strings_add(&checks, "its GPU with its kernel module and nodes");
    else if (machine->lists_all_gpus && machine->gpus)
        strings_add(&checks, "the machine's GPUs");
    else if (machine->lists_all_gpus)
        strings_add(&checks, "the PCI bus (which has no GPU)");
    if (hardware != HARDWARE_PRESENT && barrier_nodes_are_used)
        strings_add(&checks, "access to device nodes");
    if (driver->vendor && driver->vendor->variables)
        strings_add(&checks, "its variables");
    if (barrier_nodes_are_used)
        strings_add(&checks, "the files that it opens");
    else
        strings_add(&checks, "what it prints");
    return strings_join(&checks, ", ", SIZE_MAX);
}

static const char *remedy_for_empty(const struct tried_driver *driver, enum hardware hardware)
{
    const struct misses *misses = &driver->trial.misses;
    const char *remedy =
        format("The cause is unknown. These were checked: %s", what_was_checked(driver, hardware));

    if (hardware == HARDWARE_ABSENT && driver->vendor->maker)
        return format("This is normal, since the machine has no %s GPU", driver->vendor->maker);
    if (hardware == HARDWARE_ABSENT)
        return "This is normal, since the machine has no GPU that it serves";
    if (hardware == HARDWARE_AT_FAULT || misses_first(misses, MISS_UNLOADABLE) ||
        refusals_first_firm(misses))
        return "The cause is among the other findings";
    if (misses->count)
        remedy = "The cause is not certain, and may be among the files that it missed";
    if (hardware == HARDWARE_PRESENT && driver->vendor->for_unserved)
        return format("%s. It may also not support this model. %s; see %s", remedy,
                      driver->vendor->for_unserved, driver->vendor->page);
    return remedy;
}

/* A driver for GPUs is not missed where every GPU is offered, or there is none. */
static bool is_needless(const struct situation *situation, const struct tried_driver *driver,
                        enum hardware hardware)
{
    if (!has_other_working(situation) || !driver->vendor)
        return false;
    if (hardware == HARDWARE_ABSENT)
        return true;
    if (hardware_has_idle_gpu(&situation->drivers))
        return false;
    return driver->vendor->serves_any_gpu ||
           (driver->vendor->maker && machine_get()->lists_all_gpus);
}

static void add_empty(const struct situation *situation, const struct tried_driver *driver)
{
    const struct trial *trial = &driver->trial;
    const struct report *no_platforms = trial_report(trial, REPORT_NO_PLATFORMS);
    enum hardware hardware = hardware_explain(situation, driver);
    bool needs_no_action = is_needless(situation, driver, hardware);
    struct finding finding = {.code = "no_devices",
                              .subject = driver->candidate->name,
                              .cause = "its platform has no device"};

    if (no_platforms)
        finding = findings_from_report(no_platforms);
    finding.is_problem = false;
    finding.needs_no_action = needs_no_action;
    finding.said = trial->said;
    finding.remedy = symptom_in(trial, &finding);
    if (!finding.remedy)
        finding.remedy = remedy_for_empty(driver, hardware);
    findings_add(finding);

    const struct miss *refusal = refusals_first_firm(&trial->misses);
    if (refusal && !needs_no_action && hardware != HARDWARE_ABSENT) {
        finding = refusals_finding(driver->candidate->name, refusal);
        finding.is_problem |= hardware != HARDWARE_AT_FAULT;
        findings_add(finding);
    } else {
        refusal = NULL;
    }

    /* A library that does not load is a fault of its own, whatever the hardware. */
    if (!misses_first(&trial->misses, MISS_UNLOADABLE))
        needs_no_action |= hardware == HARDWARE_ABSENT || hardware == HARDWARE_AT_FAULT;
    refusals_add_all(driver->candidate->name, &trial->misses, refusal, needs_no_action);
}

static void add_faults(const struct situation *situation, const struct tried_driver *driver,
                       const struct faults *faults)
{
    const struct trial *trial = &driver->trial;
    const struct miss *refusal = refusals_first_firm(&trial->misses);
    bool is_explained = false;

    for (size_t i = 0; i < faults->count; i++) {
        struct finding finding = faults->items[i];
        const char *remedy = symptom_in(trial, &finding);

        if (refusal) {
            struct finding reason = refusals_finding(driver->candidate->name, refusal);

            finding.cause = format("%s; %s", finding.cause, reason.cause);
            finding.remedy = reason.remedy;
        }
        if (remedy)
            finding.remedy = remedy;
        is_explained |= remedy && !misses_first(&trial->misses, MISS_UNLOADABLE);
        if (trial_report(trial, REPORT_LIBRARY_MISSING))
            registrations_mend(situation, driver, &finding);
        if (!refusal)
            finding =
                advice_or_switch_off(finding, advice_switch_off(situation, driver->candidate));
        findings_add(finding);
    }
    refusals_add_all(driver->candidate->name, &trial->misses, refusal, is_explained);
}

void driver_faults_note_company(const struct candidate *driver, const struct report *report)
{
    struct finding finding = findings_from_report(report);

    finding.is_problem = false;
    if (report->kind == REPORT_LONE_SKIPPED) {
        finding.remedy = "To use it, choose it alone";
        finding.command = remedy_set("CLSHIM_DRIVERS", driver->name);
    } else if (report->kind == REPORT_VERSION_UNREADABLE) {
        finding.needs_no_action = true;
    } else if (report->kind != REPORT_NOT_ISOLATED) {
        return;
    }
    findings_add(finding);
}

static void check_driver(const struct situation *situation, const struct tried_driver *driver)
{
    const struct trial *trial = &driver->trial;
    struct faults faults = faults_in(driver->candidate, trial);
    struct strings signals = describe_signals(trial);

    for (size_t i = 0; i < trial->report_count; i++)
        driver_faults_note_company(driver->candidate, &trial->reports[i].record);
    if (signals.count)
        findings_add((struct finding){
            .needs_no_action = true,
            .code = "signals_changed",
            .subject = driver->candidate->name,
            .cause = format("it changes how a program handles %s", strings_join(&signals, ", ", 6)),
        });
    if (trial_is_good(trial))
        return;
    if (is_cured(situation, driver))
        add_with_cure(situation, driver, &faults);
    else if (faults.count)
        add_faults(situation, driver, &faults);
    else
        add_empty(situation, driver);
}

void driver_faults_check(const struct situation *situation)
{
    for (size_t i = 0; i < situation->drivers.count; i++)
        check_driver(situation, &situation->drivers.items[i]);
}

void driver_faults_check_layer(const struct candidate *layer, const struct trial *trial)
{
    struct faults faults = faults_in(layer, trial);
    const char *command = remedy_set("CLSHIM_LAYERS", format("-%s", layer->name));

    if (text_ends_with(layer->source, ".lay"))
        command = remedy_move(layer->source, format("%s.off", layer->source));
    for (size_t i = 0; i < faults.count; i++)
        findings_add(advice_or_switch_off(faults.items[i], command));
}

void driver_faults_check_left_out(const struct candidate *driver, const struct trial *trial)
{
    if (!trial->failure)
        return;
    findings_add((struct finding){
        .is_problem = true,
        .code = "still_loaded",
        .subject = driver->source,
        .cause = format("%s %s. clshim's settings leave it out, but programs get another loader, "
                        "which still loads it",
                        driver->library, trial->failure),
        .remedy = "Switch it off for every loader, or run clshim install",
        .command = remedy_unregister(driver->source, driver->library),
        .said = trial->said,
    });
}
