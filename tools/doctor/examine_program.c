#include "examine_program.h"

#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/system.h"
#include "doctor/evidence/run_monitor.h"
#include "doctor/rules/loaders.h"
#include "doctor/rules/registrations.h"
#include "doctor/rules/settings_in_force.h"
#include "examine_drivers.h"

enum {
    USUAL_LIMIT_MS = 60 * 1000
};

static void add_loader(const struct witness *witness, struct fact *program)
{
    const char *path = witness->displaced ? witness->displaced : own_loader();
    const char *why =
        witness->displaced ? "the program's own search" : "clshim run, in place of no other";
    struct binary loader;

    fact_text(program, "loader", witness->displaced);
    if (path && !binary_open(&loader, path))
        fact_flag(doctor_describe_loader(&loader, why, &(struct strings){0}), "wins", true);
}

static const char *where_it_was(const struct witness *witness)
{
    const struct open_call *call = witness->tally.first_open;

    if (witness->is_starting && witness->step.kind == REPORT_ASKING)
        return format("while %s listed its %s", witness->step.what, witness->step.cause);
    if (witness->is_starting)
        return format("while loading %s", witness->step.what);
    if (call)
        return format("in %s%s%s, a call to %s", call->function, call->kernel ? " of " : "",
                      call->kernel ? call->kernel : "", call->driver);
    return "outside any OpenCL call";
}

static void add_ending(const struct witness *witness, const char *name, unsigned limit_ms,
                       struct fact *program)
{
    const struct ending *ending = &witness->ending;
    bool is_inside = witness->is_starting || witness->tally.first_open;
    struct finding finding = {
        .is_problem = ending->has_crashed || is_inside,
        .code = ending->has_crashed ? "program_crashed" : "program_ended",
        .subject = name,
        .cause = format("it %s %s", ending->words, where_it_was(witness)),
    };

    if (ending->has_crashed && !witness->is_starting)
        finding.remedy = "A kernel can crash after its launch has returned; clshim run --sync "
                         "--trace shows which";
    if (witness->has_hung) {
        finding.code = "program_hung";
        finding.cause =
            format("it was ended after %u s %s", limit_ms / 1000, where_it_was(witness));
        finding.remedy = "If that is only slow, allow more seconds in CLSHIM_PROBE_TIMEOUT";
    }
    fact_text(program, "ending", witness->has_hung ? "hung" : ending->words);
    fact_literal(program, "status", format("%d", ending->status));
    if (witness->has_hung || ending->status)
        findings_add(finding);
}

/* Programs ask for what may not be there, so a failure counts only if the program then fails. */
static void add_failures(const struct witness *witness, struct fact *program)
{
    fact_add(program, "failed_calls", FACT_LIST);
    for (size_t i = 0; i < witness->failure_count; i++) {
        const struct failed_call *call = &witness->failures[i];
        struct fact *fact = fact_append(program, "failed_calls");

        fact_text(fact, "function", call->function);
        fact_text(fact, "driver", call->driver);
        fact_text(fact, "status", call->status);
        findings_add((struct finding){
            .is_problem = witness->ending.status && !witness->ending.was_interrupted,
            .code = "call_failed",
            .subject = call->driver,
            .cause =
                format("%s returned %s", call->function, *call->status ? call->status : "an error"),
            .said = call->notes,
        });
    }
}

static const struct tried_driver *patient_for(const struct report *report,
                                              const struct tried_drivers *patients)
{
    for (size_t i = 0; report->what && i < patients->count; i++) {
        if (strcmp(patients->items[i].candidate->library, report->what) == 0)
            return &patients->items[i];
    }
    return NULL;
}

/* What also goes wrong without the program has been explained already. */
static void add_report(const struct report *report, const struct witness *witness,
                       const struct tried_drivers *patients)
{
    const struct tried_driver *patient = patient_for(report, patients);
    struct finding finding = findings_from_report(report);

    if (!patient) {
        finding.is_problem = false;
        if (report->kind != REPORT_NONE_LISTED)
            findings_add(finding);
        return;
    }
    fact_text(patient->trial.fact, "in_program", finding.cause);
    if (report->kind == REPORT_ISOLATED) {
        finding.code = "own_library_clash";
        finding.is_problem = false;
        finding.remedy = witness->displaced
                             ? "The program's own loader cannot do that, so start it "
                               "with clshim run"
                             : NULL;
    } else if (patient->trial.working) {
        finding.code = "fails_in_program";
        finding.cause = format("it works alone, but in the program %s", finding.cause);
        finding.remedy =
            "The program's own libraries, or variables that it sets, are the likely cause";
    } else {
        return;
    }
    findings_add(finding);
}

const char *doctor_program(char **argv, bool keeps_stdout)
{
    if (!system_find_program(argv[0]))
        return "there is no such program";

    const struct chosen *chosen = chosen_read();
    long setting = chosen->settings.of[SETTING_PROBE_TIMEOUT].number;
    unsigned limit_ms = setting ? (unsigned)setting : USUAL_LIMIT_MS;
    const struct witness *witness = run_monitor_run(argv, keeps_stdout, limit_ms);
    struct fact *program = fact_add(facts_root(), "program", FACT_OBJECT);

    fact_text(program, "path", argv[0]);
    add_ending(witness, argv[0], limit_ms, program);
    add_failures(witness, program);
    if (!witness->has_started) {
        findings_add((struct finding){
            .code = "opencl_not_started",
            .subject = argv[0],
            .cause = "it made no OpenCL call through this loader",
            .remedy = "If it could not start, clshim doctor FILE says what it lacks",
        });
        return NULL;
    }
    add_loader(witness, program);
    registrations_check(&chosen->settings, &witness->drivers);

    struct tried_drivers patients = doctor_drivers(&witness->drivers, &witness->drivers);
    for (size_t i = 0; i < patients.count; i++) {
        bool is_last = witness->is_starting &&
                       strcmp(witness->step.what, patients.items[i].candidate->library) == 0;

        fact_text(patients.items[i].trial.fact, "in_program",
                  is_last ? "it did not finish starting" : "it loaded");
    }
    for (size_t i = 0; i < witness->report_count; i++)
        add_report(&witness->reports[i], witness, &patients);
    return NULL;
}
