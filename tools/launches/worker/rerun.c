#include "rerun.h"

#include "build.h"
#include "common/console.h"
#include "common/string_list.h"
#include "common/system.h"
#include "os_program.h"
#include "outputs.h"
#include "worker.h"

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

static struct tolerance tolerance;

static const char *run_and_judge(const struct launch *launch, bool *differs)
{
    struct kernel_run run;
    const char *fault = kernel_run_begin(&run, launch);

    for (size_t i = 0; i < launch->memory_count && !fault; i++) {
        struct contents before = worker_map(&launch->memory[i], launch->memory[i].before);

        fault = kernel_run_load(&run, i, before.data);
        archive_unmap(&before);
    }
    for (cl_uint i = 0; i < launch->argument_count && !fault; i++)
        fault = kernel_run_give(&run, i);
    if (!fault)
        fault = kernel_run_launch(&run);
    if (!fault && launch->is_finished)
        fault = judge_launch(&run, tolerance, differs);
    kernel_run_end(&run);
    return fault;
}

static void replay(const struct launch *launch)
{
    bool differs = false;

    if (launch->not_captured) {
        tell_verdict(VERDICT_NOT_CAPTURED, launch->not_captured);
        return;
    }
    if (launch_has_unit(launch, UNIT_BINARY) && !replay_device_is_own(launch)) {
        tell_verdict(
            VERDICT_SKIPPED,
            "its program was made from a binary, which runs only on its own driver and device");
        return;
    }

    const char *fault = worker_choose_device(launch);
    if (!fault)
        fault = run_and_judge(launch, &differs);
    if (checker_has_spoken())
        tell_verdict(VERDICT_DRIVER_REPORTS, NULL);
    else if (fault)
        tell_verdict(VERDICT_FAILS, fault);
    else if (!launch->is_finished)
        tell_verdict(VERDICT_RUNS,
                     "it did not finish when it was captured, so there is nothing to compare with");
    else
        tell_verdict(differs ? VERDICT_DIFFERS : VERDICT_AGREES, NULL);
}

int command_rerun(char **args)
{
    worker_begin(args, &tolerance, sizeof tolerance);
    checkers_log = format("%s/oclgrind.log", worker.scratch);
    system_remove(checkers_log);
    os_program_set("OCLGRIND_LOG", checkers_log);
    os_program_set("OCLGRIND_DATA_RACES", "1");
    os_program_set("OCLGRIND_MAX_ERRORS", "1000000");
    worker_run(replay);
}
