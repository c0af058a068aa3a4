#include "commands.h"

#include "common/console.h"
#include "common/scratch.h"
#include "record.h"
#include "replays.h"
#include "selection.h"
#include "two_captures.h"

enum {
    MOST_REPEATS = 3
};

static struct summary summary;

/* One run of the program under the capture layer. */
struct recording {
    const char *folder;
    const char *failure; /* of the program, which may have launched kernels all the same */
};

/* Returns false, with the summary's `fatal`, if the program could not be run. */
static bool record_on(const struct request *request, const char *driver, const char *name,
                      struct recording *recording)
{
    struct request own = *request;
    struct ending ending = {0};

    own.run_words = (struct strings){0};
    for (size_t i = 0; i < request->run_words.count; i++)
        strings_add(&own.run_words, request->run_words.items[i]);
    strings_add(&own.run_words, format("--drivers=%s", driver));
    *recording = (struct recording){.folder = format("%s/%s", scratch_folder(), name)};
    summary.fatal = record_program(&own, recording->folder, &ending);
    if (ending.status)
        recording->failure = format("on %s, the program %s", driver, ending.words);
    if (ending.was_interrupted && request->is_whole)
        summary.fatal = recording->failure;
    return !summary.fatal;
}

static void report_failure(const struct recording *recording)
{
    if (!summary.fatal)
        summary.fatal = recording->failure;
}

/* A launch that gives another result on its own driver says nothing of the other. */
static void check_repeatable(const struct replay *own, struct outcome *outcome)
{
    static struct summary again;
    struct text words = TEXT_IN(outcome->words);

    again = (struct summary){0};
    replays_run(own, outcome->place, outcome->place, &again);

    const uint64_t *counts = again.outcomes.counts;
    if (counts[VERDICT_AGREES] || counts[VERDICT_IMPRECISE])
        return;
    if (!counts[VERDICT_DIFFERS] && !counts[VERDICT_NOT_REPEATABLE]) {
        text_add_format(&words, "it could not be repeated on %s", own->place.drivers);
        text_string(&words);
        return;
    }

    const struct outcome *repeat = again.outcomes.listed[0];
    memcpy(outcome->differences, repeat->differences, sizeof outcome->differences);
    outcome->difference_count = repeat->difference_count;
    outcomes_revise(&summary.outcomes, outcome, VERDICT_NOT_REPEATABLE);
    text_add_format(&words,
                    "%s itself gives another result from the same inputs. Look for a race, a read "
                    "of memory that is not the kernel's, or a global variable",
                    own->place.drivers);
    text_string(&words);
}

static void check_all_repeatable(struct replay own, const char *driver)
{
    own.place.drivers = driver;
    own.settings.attempts = MOST_REPEATS;
    for (size_t i = 0; i < summary.outcomes.listed_count; i++) {
        if (summary.outcomes.listed[i]->verdict == VERDICT_DIFFERS)
            check_repeatable(&own, summary.outcomes.listed[i]);
    }
}

static void compare_by_replay(const struct request *request, const char *first, const char *second)
{
    struct replay replay = replays_for(request, first, second);
    struct recording recording;

    if (!record_on(request, first, "capture", &recording))
        return;

    const char *fault =
        selection_open(request, recording.folder, &replay.archive, &summary.unexamined);
    if (fault) {
        summary.fatal = format("cannot read the capture: %s", fault);
        return;
    }
    replay.place.drivers = second;
    replays_run(&replay, 1, replay.archive.count, &summary);
    check_all_repeatable(replay, first);
    replays_keep_worst(&replay, request->output, &summary);
    if (summary.device)
        summary.not_covered = format(
            "Each launch ran alone, from its inputs on %s. That does not cover other work "
            "that the program may choose on %s, or errors that add up; compare --whole does.",
            first, second);
    report_failure(&recording);
}

static void compare_whole(const struct request *request, const char *first, const char *second)
{
    struct replay replay = replays_for(request, first, second);
    struct recording one, other;

    if (!record_on(request, first, "capture", &one) ||
        !record_on(request, second, "other-capture", &other))
        return;
    replay.place.drivers = first;
    replay.other_folder = other.folder;
    two_captures_compare(request, one.folder, &replay, &summary);
    replays_keep_worst(&replay, request->output, &summary);
    report_failure(&one);
    report_failure(&other);
}

static void compare_folders(const struct request *request)
{
    const char *first = request->folders.items[0], *second = request->folders.items[1];
    struct replay replay = replays_for(request, first, second);

    summary.captured_on = format("in %s", first);
    summary.replayed_on = format("in %s", second);
    replay.other_folder = second;
    two_captures_compare(request, first, &replay, &summary);
    replay.captured_side = "first";
    replay.replayed_side = "second";
    if (request->output)
        replays_keep_worst(&replay, request->output, &summary);
}

int command_compare(char **args)
{
    struct request request;
    int status = request_read(&request, REQUEST_COMPARE, args);

    if (!status)
        status = replays_refuse_existing(request.output);
    if (status)
        return status;
    if (!request.operands) {
        compare_folders(&request);
        return summary_print(&summary, request.as_json);
    }

    struct strings drivers = strings_split(request.place.drivers, ",");
    if (drivers.count != 2 || !*drivers.items[0] || !*drivers.items[1])
        return usage_error("compare needs --drivers and two names, such as --drivers pocl,nvidia; "
                           "or the folders of two captures");
    summary.captured_on = format("on %s", drivers.items[0]);
    summary.replayed_on = format("on %s", drivers.items[1]);
    if (request.is_whole)
        compare_whole(&request, drivers.items[0], drivers.items[1]);
    else
        compare_by_replay(&request, drivers.items[0], drivers.items[1]);
    return summary_print(&summary, request.as_json);
}
