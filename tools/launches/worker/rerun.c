#include "rerun.h"

#include "build.h"
#include "common/string_list.h"
#include "device_limits.h"
#include "map.h"
#include "notes.h"
#include "oclgrind_log.h"
#include "outputs.h"
#include "run_memory.h"
#include "two_runs.h"
#include "worker.h"

#include <stdlib.h>

static struct rerun_settings settings;
static char **words;
static struct npy_files files;

/* It ends only after the verdict, since a driver that crashes in releasing it has run it well. */
static struct kernel_run last_run;

/* What came of running a launch once. */
struct attempt {
    const char *lack, *fault; /* why it is unsupported, or why it failed */
    enum grade grade;
    uint64_t fingerprint; /* of all its outputs */
};

static struct outputs outputs_for(const struct kernel_run *run)
{
    struct outputs outputs = {.run = run, .tolerance = settings.tolerance};

    if (*files.folder)
        outputs.files = &files;
    return outputs;
}

static bool tell_of_edits(const struct unit *unit)
{
    bool is_edited = false;

    for (size_t i = 0; unit->kind == UNIT_SOURCE && i < unit->file_count; i++) {
        struct source source;

        worker_end_if(archive_read_source(&worker.archive, unit->files[i].name, &source));
        if (source.is_edited)
            notes_tell(NOTE_EDITED, unit->files[i].name);
        is_edited |= source.is_edited;
        free(source.text);
    }
    return is_edited;
}

/* Tells of each edited source, the first time that a program is seen. */
static bool is_edited(const struct launch *launch)
{
    static struct map programs;
    static bool answers[] = {false, true};
    bool *answer = map_get_name(&programs, launch->program.text);

    if (answer)
        return *answer;
    answer = &answers[0];
    for (size_t i = 0; i < launch->unit_count; i++) {
        if (tell_of_edits(&launch->units[i]))
            answer = &answers[1];
    }
    map_put_name(&programs, format("%s", launch->program.text), answer);
    return *answer;
}

static enum grade compare_memory(const struct outputs *outputs, size_t index, const char *replayed)
{
    const struct memory *memory = &outputs->run->launch->memory[index];
    struct contents before = worker_map(memory, memory->before);
    struct contents after = worker_map(memory, memory->after);
    enum grade grade = outputs_compare(outputs, index, (struct result){before.data, after.data},
                                       (struct result){before.data, replayed});

    archive_unmap(&before);
    archive_unmap(&after);
    return grade;
}

/* Contents with the name of the captured ones need no file to be read. */
static void compare_outputs(const struct outputs *outputs, struct attempt *attempt)
{
    const struct launch *launch = outputs->run->launch;

    worker_tell_step("comparing");
    for (size_t i = 0; i < launch->memory_count && !attempt->fault; i++) {
        struct run_memory_view view;
        enum grade grade = GRADE_AGREES;

        attempt->fault = run_memory_open(outputs->run, i, &view);
        if (attempt->fault)
            return;
        if (outputs->files || strcmp(view.name.text, launch->memory[i].after) != 0)
            grade = compare_memory(outputs, i, view.data);
        if (grade > attempt->grade)
            attempt->grade = grade;
        attempt->fingerprint =
            text_hash(attempt->fingerprint, view.name.text, strlen(view.name.text));
        run_memory_close(&view);
    }
}

static void run_kernel(struct kernel_run *run, struct attempt *attempt)
{
    attempt->fault = run_memory_load(run);
    for (cl_uint i = 0; i < run->launch->argument_count && !attempt->fault; i++)
        attempt->fault = kernel_run_give(run, i);
    if (!attempt->fault)
        attempt->fault = kernel_run_launch(run);
    if (attempt->fault)
        attempt->lack = device_limits_after_refusal(run);
}

static void tell_time(const struct kernel_run *run)
{
    char digits[24];
    struct text text = TEXT_IN(digits);

    text_add_format(&text, "%llu", (unsigned long long)run->nanoseconds);
    notes_tell(NOTE_NANOSECONDS, text_string(&text));
}

/* An extra attempt tells nothing. */
static struct attempt try_once(const struct launch *launch, bool is_extra)
{
    struct kernel_run *run = &last_run;
    struct outputs outputs = outputs_for(run);
    struct attempt attempt = {0};

    kernel_run_end(run);
    attempt.fault = kernel_run_begin(run, launch);
    if (attempt.fault) {
        attempt.lack = device_limits_after_failed_build(launch, build_errors());
        return attempt;
    }
    run_kernel(run, &attempt);
    if (attempt.fault)
        return attempt;
    if (settings.is_timed && !is_extra)
        tell_time(run);
    outputs.is_silent = is_extra;
    if (launch->is_finished)
        compare_outputs(&outputs, &attempt);
    if (attempt.grade == GRADE_WRONG && !replay_device_is_own(launch))
        attempt.lack = device_limits_of_kernel(run);
    return attempt;
}

/* A wrong result on the very device that captured the launch says nothing of any driver, if the
 * launch has more inputs than were stored. */
static const char *why_not_repeatable(const struct launch *launch, const struct attempt *first)
{
    if (!replay_device_is_own(launch) || is_edited(launch) || *files.folder)
        return NULL;
    if (try_once(launch, true).fingerprint != first->fingerprint)
        return "its own device gives a new result each time. Look for a race, a read of memory "
               "that is not the kernel's, or a global variable";
    if (launch->global_variable_size)
        return "its own device gives another result, and its program may keep state in global "
               "variables, which a capture does not hold";
    return NULL;
}

static void tell_wrong_result(const struct launch *launch, const struct attempt *first)
{
    const char *reason = why_not_repeatable(launch, first);

    if (reason)
        notes_tell_verdict(VERDICT_NOT_REPEATABLE, reason);
    else
        notes_tell_verdict(VERDICT_DIFFERS, NULL);
}

static void tell_result(const struct launch *launch, const struct attempt *attempt)
{
    if (oclgrind_log_has_news())
        notes_tell_verdict(VERDICT_DRIVER_REPORTS, NULL);
    else if (attempt->lack)
        notes_tell_verdict(VERDICT_UNSUPPORTED, attempt->lack);
    else if (attempt->fault)
        notes_tell_verdict(VERDICT_FAILS, attempt->fault);
    else if (!launch->is_finished)
        notes_tell_verdict(
            VERDICT_RUNS,
            "it did not finish when it was captured, so there is nothing to compare with");
    else if (attempt->grade == GRADE_WRONG)
        tell_wrong_result(launch, attempt);
    else if (attempt->grade == GRADE_IMPRECISE)
        notes_tell_verdict(VERDICT_IMPRECISE, NULL);
    else
        notes_tell_verdict(VERDICT_AGREES, NULL);
}

/* A size that was damaged must not pass for one that the device lacks. */
static void end_if_damaged(const struct launch *launch)
{
    for (size_t i = 0; i < launch->memory_count; i++) {
        const struct memory *memory = &launch->memory[i];
        struct contents contents = worker_map(memory, memory->before);

        archive_unmap(&contents);
    }
}

static void replay(const struct launch *launch)
{
    if (launch->not_captured) {
        notes_tell_verdict(VERDICT_NOT_CAPTURED, launch->not_captured);
        return;
    }
    if (launch_has_unit(launch, UNIT_BINARY) && !replay_device_is_own(launch)) {
        notes_tell_verdict(
            VERDICT_SKIPPED,
            "its program was made from a binary, which runs only on its own driver and device");
        return;
    }

    struct attempt attempt = {.fault = worker_choose_device(launch)};
    is_edited(launch);
    if (!attempt.fault && !replay_device_is_own(launch))
        attempt.lack = device_limits_before_build(launch);
    if (attempt.lack)
        end_if_damaged(launch);
    for (unsigned i = 0; i < settings.attempts; i++) {
        if (attempt.fault || attempt.lack || attempt.grade == GRADE_WRONG)
            break;
        if (i)
            notes_tell(NOTE_ATTEMPT, NULL);
        attempt = try_once(launch, false);
    }
    tell_result(launch, &attempt);
    kernel_run_end(&last_run);
}

static void compare_with_other_run(const struct launch *launch)
{
    const struct two_runs runs = {
        .other_folder = words[RERUN_OTHER_FOLDER],
        .first_side = words[RERUN_CAPTURED_SIDE],
        .other_side = words[RERUN_REPLAYED_SIDE],
        .outputs = outputs_for(NULL),
        .builds_nothing = settings.builds_nothing,
    };

    two_runs_compare(&runs, launch);
}

int command_rerun(char **args)
{
    words = worker_begin(args, &settings, sizeof settings);
    for (int i = 0; i < RERUN_WORDS; i++) {
        if (!words[i])
            worker_end_if("a worker was started with too few words");
    }
    files = (struct npy_files){words[RERUN_OUTPUT_FOLDER], words[RERUN_CAPTURED_SIDE],
                               words[RERUN_REPLAYED_SIDE]};
    oclgrind_log_start();
    worker.needs_no_device = *words[RERUN_OTHER_FOLDER] != '\0';
    if (worker.needs_no_device)
        worker_run(compare_with_other_run);
    worker_run(replay);
}
