#include "check.h"

#include "launches/check/evidence/poison_trial.h"
#include "launches/check/evidence/simulation.h"
#include "launches/check/verdict/rehearsal.h"
#include "launches/worker/worker.h"

static struct check_settings settings;
static char **words;

static void tell_result(const char *fault)
{
    struct probe_message message = {
        .kind = MESSAGE_RESULT, .number = RESULT_CHECKED, .fields = {fault}};

    if (fault)
        message.number = RESULT_NOT_CHECKED;
    helper_tell(message);
}

/* Returns NULL, or why the launch cannot be run here. */
static const char *choose_device(const struct launch *launch)
{
    if (launch->not_captured)
        return launch->not_captured;
    if (replay_device_is_own(launch))
        return worker_choose_device(launch);
    if (launch_has_unit(launch, UNIT_BINARY))
        return "its program is a binary for another driver or device";
    if (!settings.takes_any_device)
        return "the driver and device that ran it are not here. Name others with --drivers";
    return worker_choose_device(launch);
}

static void rehearse(const struct launch *launch)
{
    static char *none[] = {NULL};
    struct examination result = {0};
    struct subject subject = {0};
    const char *fault = choose_device(launch);

    /* The fatal trials that the command knows of are those of the first launch. */
    poison_trials_begin(words);
    words = none;
    if (!fault)
        fault = subject_open(&subject, launch);
    if (!fault)
        fault = rehearsal_judge(&subject, worker.archive.files[worker.place - 1], &result);
    for (size_t i = 0; i < result.findings.count; i++)
        finding_tell(&result.findings.items[i]);
    tell_result(fault);
    if (result.has_overflowed)
        helper_finish();
    examinations_release();
    finding_list_free(&result.findings);
    subject_close(&subject);
}

static void simulate(const struct launch *launch)
{
    struct subject subject = {0};
    const char *fault = choose_device(launch);

    if (!fault)
        fault = subject_open(&subject, launch);
    if (!fault)
        fault = simulation_run(&subject, &settings);
    tell_result(fault);
    subject_close(&subject);
}

int command_rehearse(char **args)
{
    words = worker_begin(args, &settings, sizeof settings);
    if (settings.task == TASK_REHEARSE)
        worker_run(rehearse);
    simulation_prepare(&settings, words[0]);
    worker_run(simulate);
}
