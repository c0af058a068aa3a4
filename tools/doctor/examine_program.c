#include "examine_program.h"

#include "command/drivers/default_loader.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "doctor/report/describe.h"
#include "doctor/rules/failed_calls.h"
#include "doctor/rules/file_needs.h"
#include "doctor/rules/program_drivers.h"
#include "doctor/rules/program_ending.h"
#include "examine_drivers.h"

enum {
    USUAL_LIMIT_MS = 60 * 1000
};

static void describe_failure(struct fact *program, const struct run_call *call)
{
    struct fact *fact = fact_append(program, "failed_calls");

    fact_text(fact, "function", call->function);
    fact_text(fact, "driver", call->driver);
    fact_text(fact, "status", call->status);
    fact_text(fact, "kernel", call->kernel);
}

static void describe_run(const struct run *run, const char *name)
{
    struct fact *program = fact_add(facts_root(), "program", FACT_OBJECT);

    fact_text(program, "path", name);
    fact_text(program, "ending", run->ending.words);
    if (run->has_hung)
        fact_text(program, "ending", "hung");
    fact_literal(program, "status", format("%d", run->ending.status));
    fact_text(program, "loader", run->displaced);
    fact_flag(program, "watched", run->was_watched && !run->watch_gave_up);
    fact_add(program, "failed_calls", FACT_LIST);
    for (size_t i = 0; i < run->calls.failure_count; i++)
        describe_failure(program, &run->calls.failures[i]);
    describe_differences(program, &run->differences);
}

/* Returns whether the program gets another loader than clshim when it is started as usual. */
static bool describe_its_loader(const struct run *run)
{
    struct binary loader;

    if (run->displaced && !binary_open(&loader, run->displaced)) {
        describe_loader(&loader, "the program's own search", true);
        return !loader.is_clshim;
    }
    if (own_loader() && !binary_open(&loader, own_loader()))
        describe_loader(&loader, "clshim run, in place of no other", true);
    return default_loader_foreign() != NULL;
}

/* A crash in the program's own code may be its way of giving up on a call that failed. */
static bool judge_ending(const struct situation *situation, const struct run *run,
                         const struct run_request *request)
{
    bool is_explained = false;

    if (program_ending_is_in_opencl(run))
        is_explained = program_ending_check(situation, run, request);
    is_explained |= failed_calls_check_last(situation, run, request->argv);
    is_explained |= program_ending_check(situation, run, request);
    return is_explained;
}

/* Its file may say why it did not start, or which loader it has instead. */
static void examine_silent(struct situation *situation, struct run *run,
                           const struct run_request *request)
{
    const char *name = request->argv[0];
    struct dependencies file = {0};

    if (dependencies_follow(name, &file))
        file = (struct dependencies){0};

    bool is_explained = program_ending_check(situation, run, request);
    if (file.file_count && run_monitor_saw_failure(run))
        file_needs_check_libraries(&file);
    program_drivers_check_circumstances(situation, run, name);
    program_ending_check_silence(run, name, &file);
    if (!is_explained)
        program_ending_check_status(run, name);
    describe_scope("the program was not seen to use OpenCL, and no driver was tried");
}

static void examine_heard(struct situation *situation, struct run *run,
                          const struct run_request *request, bool tries_remedies)
{
    const char *name = request->argv[0];

    situation->loader_is_foreign = describe_its_loader(run);
    situation->drivers = tried_drivers_gather(&run->drivers);

    bool is_explained = judge_ending(situation, run, request);
    if (tries_remedies && run_monitor_saw_failure(run)) {
        struct reruns reruns = rerun_trials_run(request, run, &situation->drivers);

        program_drivers_check_reruns(situation, &reruns, request->argv);
    }
    program_drivers_check_circumstances(situation, run, name);
    examine_drivers_judge(situation, &run->drivers);
    program_drivers_check_reports(situation, run);
    failed_calls_check_rest(run);
    if (!is_explained)
        program_ending_check_status(run, name);
    describe_scope(format("the program %s after %s, and %s", run->ending.words,
                          findings_count_of((size_t)run->calls.count, "call"),
                          examine_drivers_scope(situation)));
}

const char *examine_program(const struct program_request *request)
{
    if (!run_monitor_can_run(request->argv[0]))
        return "there is no such program";

    struct situation situation = examine_drivers_begin();
    long limit_ms = situation.registered->settings.of[SETTING_PROBE_TIMEOUT].number;
    struct run_request run_request = {
        .argv = request->argv,
        .keeps_stdout = request->keeps_stdout,
        .watches = true,
        .known = &situation.registered->all,
        .limit_ms = USUAL_LIMIT_MS,
    };

    if (limit_ms)
        run_request.limit_ms = (unsigned)limit_ms;

    struct run *run = run_monitor_run(&run_request);
    describe_run(run, request->argv[0]);
    if (run->has_started)
        examine_heard(&situation, run, &run_request, request->tries_remedies);
    else
        examine_silent(&situation, run, &run_request);
    return NULL;
}
