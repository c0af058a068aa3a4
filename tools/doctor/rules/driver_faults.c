#include "driver_faults.h"

#include "doctor/evidence/nodes.h"
#include "doctor/evidence/variable_trials.h"
#include "hardware.h"
#include "registrations.h"

struct finding driver_faults_or_switch_off(struct finding finding, const char *command)
{
    if (finding.is_problem && command && !finding.command) {
        finding.remedy = format("%s. Or switch it off", finding.remedy);
        finding.command = command;
    }
    return finding;
}

/* A second run, since watching is slow. It is of no use for a file that does not load. */
static void listen_to(struct tried_driver *patient)
{
    struct trial watched = {.name = patient->trial.name};

    if (patient->trial.was_refused || !nodes_are_used)
        return;
    trial_run(&watched, "watched", patient->candidate, 1);
    memcpy(patient->trial.misses, watched.misses, sizeof watched.misses);
}

static void add_misses(const struct tried_driver *patient, bool has_no_hardware)
{
    static const char *const words[PROBE_MISS_KINDS][3] = {
        [PROBE_MISS_UNLOADABLE] = {"driver_library_unloadable",
                                   "a library that it opens at run time does not load:",
                                   "Install what that needs, or reinstall the driver"},
        [PROBE_MISS_LIBRARY] = {"driver_library_missing", "it looked in vain for the library",
                                "If the driver needs that, install it"},
        [PROBE_MISS_PROGRAM] = {"driver_program_missing", "it looked in vain for the program",
                                "If the driver needs that, install it or put it on PATH"},
        [PROBE_MISS_CREATE] =
            {"driver_cannot_write", "it could not create",
             "Make that writable, or name another place in XDG_CACHE_HOME or TMPDIR"},
        [PROBE_MISS_OPEN] = {"driver_file_missing", "it could not open", NULL},
    };
    const struct strings *misses = patient->trial.misses;

    for (size_t kind = 0; kind < PROBE_MISS_KINDS; kind++) {
        if (!misses[kind].count || (has_no_hardware && kind > PROBE_MISS_LIBRARY))
            continue;
        findings_add((struct finding){
            .is_problem = kind == PROBE_MISS_UNLOADABLE && !has_no_hardware,
            .code = words[kind][0],
            .subject = patient->trial.name,
            .cause = format("%s %s", words[kind][1], strings_join(&misses[kind], ", ", SIZE_MAX)),
            .remedy = words[kind][2],
        });
    }
}

static const char *symptom_in(const struct trial *trial, const struct finding *finding)
{
    const char *remedy = knowledge_of_symptom(finding->cause);

    for (size_t i = 0; i < trial->said.count && !remedy; i++)
        remedy = knowledge_of_symptom(trial->said.items[i]);
    return remedy;
}

static void add_with_cure(const struct tried_driver *patient, const struct cure *cure)
{
    const struct trial *trial = &patient->trial;
    const struct strings *unwritten = &trial->misses[PROBE_MISS_CREATE];
    struct finding finding = {
        .code = cure->before ? "variable_wrong" : "needs_variable",
        .subject = trial->name,
        .cause = cure->before
                     ? format("it offers no device with %s=%s", cure->variable, cure->before)
                     : format("it offers no device without %s", cure->variable),
        .remedy = "This was tried, and cures it",
    };

    if (trial->failure || trial->was_refused || trial->devices) {
        finding = trial->findings[0];
        finding.remedy = format("It was tried %s, and works", cure->words);
    }
    if (unwritten->count)
        finding.cause = format("%s; it could not create %s", finding.cause, unwritten->items[0]);
    finding.command = cure->command;
    finding.said = trial->said;
    findings_add(finding);
}

/* Mesa can always offer the CPU, which says nothing of why it does not offer the GPU. */
static bool find_cure(const struct tried_driver *patient, const struct tried_drivers *patients,
                      struct cure *cure)
{
    if (!variable_trials_find(patient, cure))
        return false;
    if (!patient->vendor || !patient->vendor->serves_any_gpu || cure->gives_gpu)
        return true;

    enum hardware hardware = hardware_explain(patient, patients);
    return hardware != HARDWARE_AT_FAULT || !cure->before;
}

static const char *what_was_checked(const struct tried_driver *patient, enum hardware hardware)
{
    const struct machine *machine = machine_get();
    struct strings checks = {0};

    if (hardware == HARDWARE_PRESENT)
        strings_add(&checks, "its GPU with its kernel module and nodes");
    else if (machine->lists_all_gpus)
        strings_add(&checks,
                    machine->gpus ? "the machine's GPUs" : "the PCI bus (which has no GPU)");
    if (hardware != HARDWARE_PRESENT && nodes_are_used)
        strings_add(&checks, "access to device nodes");
    if (patient->vendor && patient->vendor->variables)
        strings_add(&checks, "its variables");
    strings_add(&checks, nodes_are_used ? "the files that it opens" : "what it prints");
    return format("The cause is unknown. These were checked: %s",
                  strings_join(&checks, ", ", SIZE_MAX));
}

static void add_empty(struct tried_driver *patient, const struct tried_drivers *patients)
{
    struct trial *trial = &patient->trial;
    enum hardware hardware = hardware_explain(patient, patients);
    struct finding finding = {
        .code = "no_devices", .subject = trial->name, .cause = "its platform has no device"};

    if (trial->offers_nothing)
        finding = trial->findings[0];
    finding.said = trial->said;
    finding.remedy = symptom_in(trial, &finding);
    if (!finding.remedy &&
        (hardware == HARDWARE_AT_FAULT || trial->misses[PROBE_MISS_UNLOADABLE].count))
        finding.remedy = format("See what else is said of %s", trial->name);
    if (!finding.remedy && hardware == HARDWARE_ABSENT)
        finding.remedy =
            format("This is normal, since the machine has no %s%s",
                   patient->vendor->maker ? patient->vendor->maker : "GPU that it serves",
                   patient->vendor->maker ? " GPU" : "");
    trial->is_unexplained = !finding.remedy;
    for (size_t kind = 0; kind < PROBE_MISS_KINDS && !finding.remedy; kind++) {
        if (trial->misses[kind].count)
            finding.remedy = "The cause is not certain, and may be among the files that it missed";
    }
    if (!finding.remedy)
        finding.remedy = what_was_checked(patient, hardware);
    findings_add(finding);
    add_misses(patient, hardware == HARDWARE_ABSENT);
}

static void add_faults(const struct tried_driver *patient)
{
    const struct trial *trial = &patient->trial;

    for (size_t i = 0; i < trial->finding_count; i++) {
        struct finding finding = trial->findings[i];
        const char *remedy = symptom_in(trial, &finding);

        finding.remedy = remedy ? remedy : finding.remedy;
        if (i + 1 == trial->finding_count)
            finding.said = trial->said;
        if (trial->was_refused && trial->refusal == REPORT_LIBRARY_MISSING)
            registrations_mend(patient, &finding);
        findings_add(driver_faults_or_switch_off(finding, patient->switch_off));
    }
    add_misses(patient, false);
}

void driver_faults_explain(struct tried_driver *patient, const struct tried_drivers *patients)
{
    const struct trial *trial = &patient->trial;
    bool is_file_at_fault = trial->was_refused && (trial->refusal == REPORT_LIBRARY_MISSING ||
                                                   trial->refusal == REPORT_NOT_A_DRIVER);
    struct cure cure;

    if (trial_is_good(trial))
        return;
    if (!trial->timed_out && !is_file_at_fault) {
        listen_to(patient);
        if (find_cure(patient, patients, &cure)) {
            add_with_cure(patient, &cure);
            return;
        }
    }
    if (trial->failure || trial->was_refused || trial->devices)
        add_faults(patient);
    else
        add_empty(patient, patients);
}
