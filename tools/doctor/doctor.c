#include "doctor.h"

#include "command/drivers/usual.h"
#include "common/console.h"
#include "common/options.h"
#include "common/remedies/remedy.h"
#include "doctor/report/print.h"
#include "doctor/rules/hardware.h"
#include "doctor/rules/installation.h"
#include "doctor/rules/loaders.h"
#include "doctor/rules/other_loader.h"
#include "doctor/rules/registrations.h"
#include "doctor/rules/settings_in_force.h"
#include "examine_drivers.h"
#include "examine_file.h"
#include "examine_process.h"
#include "examine_program.h"

#include <stdlib.h>

enum option {
    OPTION_JSON,
    OPTION_RUN,
    OPTION_PID,
};

struct request {
    bool as_json, runs;
    const char *file, *process;
    char **program;
};

static bool is_among(const struct candidates *list, const struct candidate *wanted)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].source, wanted->source) == 0 &&
            strcmp(list->items[i].library, wanted->library) == 0)
            return true;
    }
    return false;
}

static void add_excluded(const struct candidates *all, const struct candidates *chosen)
{
    for (size_t i = 0; i < all->count; i++) {
        if (!is_among(chosen, &all->items[i]))
            doctor_pass_over(&all->items[i], "excluded");
    }
}

static void check_default(const struct setting *index, const struct tried_drivers *patients)
{
    size_t count = 0;

    for (size_t i = 0; i < patients->count; i++)
        count += patients->items[i].trial.platforms.count;
    if (index->text && count && (size_t)index->number >= count)
        findings_add((struct finding){
            .is_problem = true,
            .code = "variable_wrong",
            .subject = "OCL_ICD_DEFAULT_PLATFORM",
            .cause = format("there is no platform %s, so a NULL platform is invalid", index->text),
            .remedy = format("Use an index below %zu, or unset it", count),
            .command = remedy_set("OCL_ICD_DEFAULT_PLATFORM", NULL),
        });
}

static void examine_system(void)
{
    const struct environment *environment = usual_environment();

    if (environment->kind) {
        struct fact *fact = fact_add(facts_root(), "environment", FACT_OBJECT);

        fact_text(fact, "kind", environment->kind);
        fact_text(fact, "path", environment->path);
    }
    usual_include_library();

    const struct chosen *chosen = chosen_read();
    const char *winner = doctor_loaders();
    doctor_install();
    registrations_check(&chosen->settings, &chosen->all);

    struct tried_drivers patients = doctor_drivers(&chosen->drivers, &chosen->all);
    add_excluded(&chosen->all, &chosen->drivers);
    check_default(&chosen->settings.of[SETTING_DEFAULT], &patients);
    other_loader_check(winner, &patients);
    doctor_layers(&chosen->layers);
}

/* Returns 0, or the status for wrong usage. */
static int read_request(char **args, struct request *request)
{
    static const struct option_spec specs[] = {
        {"--json", OPTION_FLAG, OPTION_JSON},
        {"--run", OPTION_FLAG, OPTION_RUN},
        {"--pid", OPTION_NEEDS_VALUE, OPTION_PID},
        {0},
    };
    struct options options = {.specs = specs, .rest = args};

    while (!request->program && options_next(&options)) {
        if (options.is_operand && request->runs)
            request->program = options.word;
        else if (options.is_operand && !request->file)
            request->file = *options.word;
        else if (!options.spec)
            return options_refuse(&options);
        else if (options.spec->id == OPTION_JSON)
            request->as_json = true;
        else if (options.spec->id == OPTION_RUN)
            request->runs = true;
        else
            request->process = options.value ? options.value : "";
    }
    if (request->runs + !!request->file + !!request->process > 1)
        return usage_error("doctor takes only one of a file, --run and --pid");
    if (request->runs && !request->program)
        return usage_error("doctor --run needs a program");
    if (request->process && (!*request->process || strlen(request->process) > 9 ||
                             request->process[strspn(request->process, "0123456789")]))
        return usage_error("--pid takes the number of a process");
    return 0;
}

int command_doctor(char **args)
{
    struct request request = {0};
    const char *fault = NULL;
    int status = read_request(args, &request);

    if (status)
        return status;
    hardware_describe();
    if (request.file)
        fault = doctor_file(request.file);
    else if (request.process)
        fault = doctor_process(strtoul(request.process, NULL, 10));
    else if (request.program)
        fault = doctor_program(request.program, request.as_json);
    else
        examine_system();

    const char *subject = request.program ? request.program[0] : request.file;
    if (request.process)
        subject = format("process %s", request.process);
    if (fault && !request.as_json)
        return complain(EXIT_PROBLEMS, "cannot examine %s: %s", subject, fault);
    if (fault)
        findings_add((struct finding){
            .is_problem = true,
            .code = request.process ? "process_unusable" : "file_unusable",
            .subject = subject,
            .cause = fault,
        });
    fact_flag(facts_root(), "ok", !findings_have_problems());
    if (request.as_json)
        facts_print_json();
    else
        doctor_print();
    return findings_have_problems() ? EXIT_PROBLEMS : 0;
}
