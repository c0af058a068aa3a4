#include "commands.h"

#include "common/console.h"
#include "common/scratch.h"
#include "os_file.h"
#include "record.h"
#include "replays.h"

enum {
    MOST_REPEATS = 3,
    MOST_REASONS = 10,
};

static struct outcomes outcomes;
static struct replay replay;

/* Says each kernel and reason once. Returns how many were captured. */
static uint64_t list_uncaptured(const struct archive *archive)
{
    struct strings told = {0};
    uint64_t captured = 0;

    for (uint64_t index = 1; index <= archive->count; index++) {
        struct launch launch;
        const char *fault = archive_read(archive, index, &launch);
        const char *line = NULL;

        captured += !fault && !launch.not_captured;
        if (told.count < MOST_REASONS && (fault || launch.not_captured))
            line = fault ? format("%s", fault)
                         : format("%s was not captured: %s", launch.kernel, launch.not_captured);
        else if (told.count < MOST_REASONS && launch.units->kind == UNIT_BINARY)
            line = format("%s was made from a binary, and replays only on its own driver",
                          launch.kernel);
        if (line && !strings_have(&told, line)) {
            strings_add(&told, line);
            complain(0, "launch %llu: %s", (unsigned long long)launch.number, line);
        }
        launch_free(&launch);
    }
    return captured;
}

int command_capture(char **args)
{
    struct request request;
    struct archive archive;
    struct ending ending;
    int status = request_read(&request, REQUEST_CAPTURE, args);

    if (status)
        return status;
    if (!request.output)
        return usage_error("capture needs --output and a new folder");

    const char *fault = record_program(&request, request.output, &ending);
    if (!fault)
        fault = archive_open(&archive, request.output);
    if (fault)
        return complain(EXIT_PROBLEMS, "%s", fault);

    uint64_t captured = list_uncaptured(&archive);
    complain(0, "%llu of %llu chosen launches are in %s%s", (unsigned long long)captured,
             (unsigned long long)archive.count, request.output,
             ending.status ? format("; the program %s", ending.words) : "");
    if (ending.status)
        return ending.status;
    return captured ? 0 : EXIT_PROBLEMS;
}

static void replay_folder(const struct request *request, const char *folder)
{
    const char *fault = archive_open(&replay.archive, folder);

    replay.place = request->place;
    replay.tolerance = request->tolerance;
    if (fault)
        outcomes.fatal = format("cannot replay %s: %s", folder, fault);
    else
        replays_run(&replay, 1, replay.archive.count, &outcomes);
}

int command_replay(char **args)
{
    struct request request;
    int status = request_read(&request, REQUEST_REPLAY, args);

    if (status)
        return status;
    outcomes.captured_on = "captured";
    outcomes.replayed_on = "replayed";
    replay_folder(&request, request.folders.items[0]);
    return outcomes_print(&outcomes, request.as_json);
}

/* A launch that gives another result on its own driver says nothing of the other. */
static void check_repeatable(const struct replay *own, struct outcome *outcome)
{
    static struct outcomes again;

    for (int i = 0; i < MOST_REPEATS && outcome->verdict == VERDICT_DIFFERS; i++) {
        again = (struct outcomes){0};
        replays_run(own, outcome->index, outcome->index, &again);
        if (again.counts[VERDICT_AGREES])
            continue;

        struct text words = TEXT_IN(outcome->words);
        if (again.counts[VERDICT_DIFFERS]) {
            again.faults->later = outcome->later;
            *outcome = *again.faults;
            outcome->verdict = VERDICT_NOT_REPEATABLE;
            outcomes.counts[VERDICT_DIFFERS] -= 1 + outcome->later;
            outcomes.counts[VERDICT_NOT_REPEATABLE] += 1 + outcome->later;
            text_add_format(&words, "%s itself gives another result from the same inputs",
                            own->place.drivers);
        } else {
            text_add_format(&words, "it could not be repeated on %s", own->place.drivers);
        }
        text_string(&words);
        return;
    }
}

static void keep_first_fault(const struct request *request)
{
    const char *folder = archive_name_to_keep(request->output);
    const char *fault = archive_keep(&replay.archive, outcomes.faults->index, folder);
    if (fault)
        complain(0, "cannot keep the launch in %s: %s", folder, fault);
    else
        outcomes.kept = folder;
}

static void compare(struct request *request, const char *first, const char *second)
{
    const char *folder = format("%s/capture", scratch_folder());
    struct ending ending = {0};

    strings_add(&request->run_words, format("--drivers=%s", first));
    request->place.drivers = second;
    outcomes.captured_on = format("on %s", first);
    outcomes.replayed_on = format("on %s", second);
    outcomes.fatal = record_program(request, folder, &ending);
    if (!outcomes.fatal)
        replay_folder(request, folder);

    struct replay own = replay;
    own.place.drivers = first;
    for (size_t i = 0; i < outcomes.fault_count; i++)
        check_repeatable(&own, &outcomes.faults[i]);
    if (outcomes.fault_count)
        keep_first_fault(request);
    if (ending.status && !outcomes.fatal)
        outcomes.fatal = format("on %s, the program %s", first, ending.words);
}

int command_compare(char **args)
{
    struct request request;
    int status = request_read(&request, REQUEST_COMPARE, args);

    if (status)
        return status;

    struct strings drivers = strings_split(request.place.drivers, ",");
    if (!request.operands || drivers.count != 2 || !*drivers.items[0] || !*drivers.items[1])
        return usage_error("compare needs --drivers and two names, such as --drivers pocl,nvidia");
    if (request.output && os_file_kind(request.output) != OS_FILE_MISSING)
        return usage_error(format("%s exists. Name a new folder", request.output));
    compare(&request, drivers.items[0], drivers.items[1]);
    return outcomes_print(&outcomes, request.as_json);
}
