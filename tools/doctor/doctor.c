#include "doctor.h"

#include "common/console.h"
#include "common/options.h"
#include "doctor/report/describe.h"
#include "doctor/report/findings.h"
#include "doctor/report/print.h"
#include "examine_file.h"
#include "examine_process.h"
#include "examine_program.h"
#include "examine_system.h"

#include <stdlib.h>

enum option {
    OPTION_JSON,
    OPTION_VERBOSE,
    OPTION_RUN,
    OPTION_TRY,
    OPTION_PID,
    OPTION_COUNT,
};

enum {
    LONGEST_PID = 9
};

struct request {
    bool has[OPTION_COUNT];
    const char *file, *process;
    char **program;
};

static bool is_process_number(const char *text)
{
    return text && *text && strlen(text) <= LONGEST_PID && !text[strspn(text, "0123456789")];
}

/* These two return 0, or the status for wrong usage. */
static int check_request(const struct request *request)
{
    int subjects = request->has[OPTION_RUN] + request->has[OPTION_PID] + (request->file != NULL);

    if (subjects > 1)
        return usage_error("doctor takes only one of a file, --run and --pid");
    if (request->has[OPTION_RUN] && !request->program)
        return usage_error("doctor --run needs a program");
    if (request->has[OPTION_TRY] && !request->has[OPTION_RUN])
        return usage_error("--try goes with --run");
    if (request->has[OPTION_PID] && !is_process_number(request->process))
        return usage_error("--pid takes the number of a process");
    return 0;
}

static int read_request(char **args, struct request *request)
{
    static const struct option_spec specs[] = {
        {"--json", OPTION_FLAG, OPTION_JSON},      {"--verbose", OPTION_FLAG, OPTION_VERBOSE},
        {"--run", OPTION_FLAG, OPTION_RUN},        {"--try", OPTION_FLAG, OPTION_TRY},
        {"--pid", OPTION_NEEDS_VALUE, OPTION_PID}, {0},
    };
    struct options options = {.specs = specs, .rest = args};

    while (!request->program && options_next(&options)) {
        if (options.is_operand && request->has[OPTION_RUN])
            request->program = options.word;
        else if (options.is_operand && !request->file)
            request->file = *options.word;
        else if (!options.spec)
            return options_refuse(&options);
        else
            request->has[options.spec->id] = true;
        if (options.spec && options.spec->id == OPTION_PID)
            request->process = options.value;
    }
    return check_request(request);
}

/* Returns a problem with no cause, unless the subject cannot be examined. */
static struct finding examine(const struct request *request)
{
    struct finding fault = {.is_problem = true, .code = "file_unusable"};

    if (request->file) {
        fault.subject = request->file;
        fault.cause = examine_file(request->file);
    } else if (request->process) {
        fault.code = "process_unusable";
        fault.subject = format("process %s", request->process);
        fault.cause = examine_process(strtoul(request->process, NULL, 10));
    } else if (request->program) {
        fault.subject = request->program[0];
        fault.cause = examine_program(&(struct program_request){
            .argv = request->program,
            .keeps_stdout = request->has[OPTION_JSON],
            .tries_remedies = request->has[OPTION_TRY],
        });
    } else {
        examine_system();
    }
    return fault;
}

int command_doctor(char **args)
{
    struct request request = {0};
    int status = read_request(args, &request);

    if (status)
        return status;

    struct finding fault = examine(&request);
    if (fault.cause && !request.has[OPTION_JSON])
        return complain(EXIT_PROBLEMS, "cannot examine %s: %s", fault.subject, fault.cause);
    if (fault.cause)
        findings_add(fault);
    describe_machine();
    fact_flag(facts_root(), "ok", !findings_problem_count());
    if (request.has[OPTION_JSON])
        facts_print_json();
    else
        print_report(request.has[OPTION_VERBOSE]);
    if (findings_problem_count())
        return EXIT_PROBLEMS;
    return 0;
}
