#include "replays.h"

#include "common/console.h"
#include "launches/worker/notes.h"
#include "launches/worker/packing.h"
#include "os_file.h"

#include <stdlib.h>

enum {
    ATTEMPTS_TO_KEEP = 3 /* a race may not show at once */
};

struct listener {
    struct summary *summary;
    struct rerun_settings settings;
    bool has_two_captures, is_enough;
    struct outcome current;
};

static void set_text(struct text text, const char *words)
{
    text_add(&text, words);
    text_string(&text);
}

/* What a kernel prints is of interest only if it went wrong in some other way than its results. */
static bool shows_driver_words(enum verdict verdict)
{
    return outcomes_is_fault(verdict) && verdict != VERDICT_DIFFERS &&
           verdict != VERDICT_NOT_REPEATABLE;
}

static void end_launch(struct listener *listener, enum verdict verdict, const char *words)
{
    struct outcome *current = &listener->current;

    current->verdict = verdict;
    set_text(TEXT_IN(current->words), words);
    if (!shows_driver_words(verdict))
        current->said_count = 0;
    outcomes_add(&listener->summary->outcomes, current);
}

static void take_line(struct outcome *current, const char *line)
{
    line += strspn(line, "\t ");
    if (!*line || current->said_count == OUTCOMES_MOST_SAID)
        return;
    set_text(TEXT_IN(current->said[current->said_count]), line);
    current->said_count++;
}

/* A kernel can print what looks like a message. */
static bool is_sound(const struct difference *facts)
{
    const size_t size = facts->element.size;

    return (unsigned)facts->rule < RULES && (size == 1 || size == 2 || size == 4 || size == 8);
}

static void take_difference(struct outcome *current, const struct probe_message *message)
{
    struct named_difference difference = {.argument = message->number};

    set_text(TEXT_IN(difference.name), message->fields[0]);
    if (packing_read(message->fields[1], &difference.facts, sizeof difference.facts) &&
        is_sound(&difference.facts))
        outcomes_add_difference(current, &difference);
}

static void take_note(struct listener *listener, const struct probe_message *message)
{
    struct summary *summary = listener->summary;
    const char *text = message->fields[0];

    if (message->number == NOTE_EDITED && !strings_have(&summary->edited, text))
        strings_add(&summary->edited, format("%s", text));
    else if (message->number == NOTE_NANOSECONDS)
        outcomes_add_time(&summary->outcomes, listener->current.kernel, strtoull(text, NULL, 10));
    else if (message->number == NOTE_UNSAVED)
        complain(0, "%s", text);
    else if (message->number == NOTE_ATTEMPT)
        listener->current.difference_count = 0;
}

static void take_message(void *context, const struct probe_message *message)
{
    struct listener *listener = context;
    struct outcome *current = &listener->current;
    const char *const *fields = message->fields;

    if (message->kind == PROBE_LAUNCH) {
        *current =
            (struct outcome){.place = message->number, .number = strtoull(fields[1], NULL, 10)};
        set_text(TEXT_IN(current->kernel), fields[0]);
    } else if (message->kind == PROBE_DEVICE && !listener->summary->device) {
        listener->summary->device = format("%s (%s)", fields[0], fields[1]);
    } else if (message->kind == PROBE_SAID) {
        take_line(current, fields[0]);
    } else if (message->kind == PROBE_DIFFERENCE) {
        take_difference(current, message);
    } else if (message->kind == PROBE_REPORT) {
        take_note(listener, message);
    } else if (message->kind == PROBE_VERDICT && message->number < VERDICTS) {
        set_text(TEXT_IN(current->aspect), fields[1]);
        listener->is_enough = *fields[2] != '\0';
        end_launch(listener, (enum verdict)message->number, fields[0]);
    } else if (message->kind == PROBE_VERDICT) {
        end_launch(listener, VERDICT_FAILS, "its verdict was garbled");
    }
}

static void take_death(void *listener, bool has_hung, const char *words)
{
    enum verdict verdict = VERDICT_CRASHES;

    if (has_hung)
        verdict = VERDICT_HANGS;
    end_launch(listener, verdict, format("the replay %s", words));
}

/* Two captures can do without the driver that was asked for their types. */
static bool tries_again(void *context, bool has_hung, const char *words)
{
    struct listener *listener = context;

    (void)has_hung;
    (void)words;
    if (!listener->has_two_captures || listener->settings.builds_nothing)
        return false;
    listener->settings.builds_nothing = true;
    return true;
}

struct replay replays_for(const struct request *request, const char *captured_side,
                          const char *replayed_side)
{
    return (struct replay){
        .place = request->place,
        .settings = {.tolerance = request->tolerance,
                     .attempts = 1,
                     .is_timed = request->is_profiled},
        .captured_side = captured_side,
        .replayed_side = replayed_side,
    };
}

bool replays_run(const struct replay *replay, uint64_t first, uint64_t last,
                 struct summary *summary)
{
    static struct listener listener;
    const char *words[RERUN_WORDS] = {
        [RERUN_OTHER_FOLDER] = replay->other_folder,
        [RERUN_OUTPUT_FOLDER] = replay->output_folder,
        [RERUN_CAPTURED_SIDE] = replay->captured_side,
        [RERUN_REPLAYED_SIDE] = replay->replayed_side,
    };
    struct follow_plan plan = {
        .command = "rerun",
        .activity = "replaying",
        .archive = &replay->archive,
        .place = replay->place,
        .settings = &listener.settings,
        .settings_size = sizeof listener.settings,
        .words = {words, RERUN_WORDS},
        .take = take_message,
        .take_death = take_death,
        .tries_again = tries_again,
        .context = &listener,
        .is_enough = &listener.is_enough,
    };

    if (replay->other_folder)
        plan.activity = "comparing";
    for (size_t i = 0; i < RERUN_WORDS; i++) {
        if (!words[i])
            words[i] = "";
    }
    listener = (struct listener){.summary = summary,
                                 .settings = replay->settings,
                                 .has_two_captures = replay->other_folder != NULL};
    summary->fatal = follow_worker(&plan, first, last);
    return !summary->fatal && !listener.is_enough;
}

/* Saving every wrong result as it comes could fill the disk, so the worst launch is run again. */
static void save_outputs(struct replay replay, uint64_t place, const char *folder)
{
    static struct summary unused;
    struct cause cause;

    replay.output_folder = format("%s/outputs", folder);
    replay.settings.attempts = ATTEMPTS_TO_KEEP;
    if (os_folder_make_private(replay.output_folder, &cause) == OS_NOT_MADE)
        complain(0, "cannot make %s: %s", replay.output_folder, cause.text);
    else
        replays_run(&replay, place, place, &unused);
}

void replays_keep_worst(const struct replay *replay, const char *wanted, struct summary *summary)
{
    outcomes_rank(&summary->outcomes);
    if (!summary->outcomes.listed_count)
        return;

    const struct outcome *worst = summary->outcomes.listed[0];
    const bool is_wanted_anyway = wanted && worst->verdict == VERDICT_IMPRECISE;
    if (!worst->place || !(outcomes_is_fault(worst->verdict) || is_wanted_anyway))
        return;

    const char *folder = archive_name_to_keep(wanted);
    const char *fault = archive_keep(&replay->archive, worst->place, folder);
    if (fault) {
        complain(0, "cannot keep the launch in %s: %s", folder, fault);
        return;
    }
    summary->kept = folder;
    if (worst->difference_count)
        save_outputs(*replay, worst->place, folder);
}

int replays_refuse_existing(const char *folder)
{
    if (folder && os_file_kind(folder) != OS_FILE_MISSING)
        return usage_error(format("%s exists. Name a new folder", folder));
    return 0;
}
