#include "rerun.h"

#include "build.h"
#include "common/console.h"
#include "common/string_list.h"
#include "common/system.h"
#include "os_program.h"
#include "outputs.h"
#include "probe/helper.h"

#include <stdlib.h>

static const char *checkers_log;

static void tell_verdict(enum verdict verdict, const char *words)
{
    helper_tell(
        (struct probe_message){.kind = PROBE_VERDICT, .number = verdict, .fields = {words}});
}

/* Oclgrind says what a kernel does wrong in a log. Returns whether that has grown, and passes on
 * the first lines. */
static bool checker_has_spoken(void)
{
    static long read_so_far;
    char start[1024];
    FILE *log = system_open(checkers_log, "rb");

    if (!log)
        return false;

    size_t size =
        fseek(log, read_so_far, SEEK_SET) == 0 ? fread(start, 1, sizeof start - 1, log) : 0;
    start[size] = '\0';
    os_program_say(start);
    if (fseek(log, 0, SEEK_END) == 0)
        read_so_far = ftell(log);
    (void)fclose(log);
    return size > 0;
}

static bool needs_own_device(const struct launch *launch)
{
    for (size_t i = 0; i < launch->unit_count; i++) {
        if (launch->units[i].kind == UNIT_BINARY)
            return true;
    }
    return false;
}

static const char *run_and_judge(const struct launch *launch, struct tolerance tolerance,
                                 bool *differs)
{
    struct stage stage = {.launch = launch};
    cl_program program = NULL;
    cl_int status = CL_SUCCESS;

    helper_tell_stage(0, "building");

    const char *fault = build_program(launch, &program);
    if (fault)
        return fault;
    helper_tell_stage(0, "running");
    stage.kernel = CL(clCreateKernel)(program, launch->kernel, &status);
    fault = stage.kernel ? stage_run(&stage)
                         : bench_failure("clCreateKernel", status ? status : CL_INVALID_KERNEL);
    if (!fault && launch->is_finished)
        fault = judge_launch(&stage, tolerance, differs);
    stage_clear(&stage);
    return fault;
}

static void replay(const struct launch *launch, struct tolerance tolerance)
{
    bool differs = false;

    if (needs_own_device(launch) && !bench_is_own_device(launch)) {
        tell_verdict(
            VERDICT_SKIPPED,
            "its program was made from a binary, which runs only on its own driver and device");
        return;
    }

    const char *fault = bench_choose(launch);
    helper_tell(
        (struct probe_message){.kind = PROBE_DEVICE, .fields = {bench.name, bench.platform}});
    if (!fault)
        fault = run_and_judge(launch, tolerance, &differs);
    if (checker_has_spoken())
        tell_verdict(VERDICT_DRIVER_REPORTS, NULL);
    else if (fault)
        tell_verdict(bench.is_damaged ? VERDICT_FATAL : VERDICT_FAILS, fault);
    else if (!launch->is_finished)
        tell_verdict(VERDICT_RUNS,
                     "it did not finish when it was captured, so there is nothing to compare with");
    else
        tell_verdict(differs ? VERDICT_DIFFERS : VERDICT_AGREES, NULL);
}

static const char *replay_all(uint64_t first, uint64_t last, struct tolerance tolerance)
{
    const char *fault = NULL;

    for (uint64_t index = first; index <= last && !fault && !bench.is_damaged; index++) {
        struct launch launch;
        char number[24];
        struct text text = TEXT_IN(number);

        fault = archive_read(&bench.archive, index, &launch);
        text_add_format(&text, "%llu", (unsigned long long)launch.number);
        if (!fault)
            helper_tell((struct probe_message){.kind = PROBE_LAUNCH,
                                               .number = (unsigned long)index,
                                               .fields = {launch.kernel, text_string(&text)}});
        if (!fault && launch.not_captured)
            tell_verdict(VERDICT_NOT_CAPTURED, launch.not_captured);
        else if (!fault)
            replay(&launch, tolerance);
        launch_free(&launch);
    }
    return fault;
}

int command_rerun(char **args)
{
    for (int i = 0; i < 6; i++) {
        if (!args[i])
            return usage_error("rerun is for a replay's own use");
    }
    os_program_join_streams();
    os_program_crash_quietly();
    bench.archive.folder = args[0];
    bench.scratch = args[1];
    checkers_log = format("%s/oclgrind.log", bench.scratch);
    system_remove(checkers_log);
    os_program_set("OCLGRIND_LOG", checkers_log);
    os_program_set("OCLGRIND_DATA_RACES", "1");
    os_program_set("OCLGRIND_MAX_ERRORS", "1000000");
    helper_tell_stage(0, "starting the drivers");

    const struct tolerance tolerance = {strtoull(args[4], NULL, 10), strtod(args[5], NULL)};
    const char *fault = bench_open();
    if (!fault)
        fault = replay_all(strtoull(args[2], NULL, 10), strtoull(args[3], NULL, 10), tolerance);
    if (fault)
        tell_verdict(VERDICT_FATAL, fault);
    helper_finish();
}
