#include "replays.h"

#include <stdlib.h>

struct follower {
    struct outcomes *outcomes;
    struct outcome current;
};

static void set_text(struct text text, const char *words)
{
    text_add(&text, words);
    text_string(&text);
}

static void begin_launch(struct follower *follower, const struct probe_message *message)
{
    follower->current = (struct outcome){.index = message->number,
                                         .number = strtoull(message->fields[1], NULL, 10)};
    set_text(TEXT_IN(follower->current.kernel), message->fields[0]);
}

/* What a kernel prints is of interest only if it went wrong in some other way than its results. */
static void end_launch(struct follower *follower, enum verdict verdict, const char *words)
{
    struct outcome *current = &follower->current;

    if (verdict >= VERDICT_FATAL)
        verdict = VERDICT_FAILS;
    current->verdict = verdict;
    set_text(TEXT_IN(current->words), words);
    if (verdict == VERDICT_DIFFERS || verdict >= VERDICT_RUNS)
        current->said_count = 0;
    outcomes_add(follower->outcomes, current);
}

static void take_message(void *context, const struct probe_message *message)
{
    struct follower *follower = context;
    struct outcome *current = &follower->current;
    const char *const *fields = message->fields;

    if (message->kind == PROBE_LAUNCH) {
        begin_launch(follower, message);
    } else if (message->kind == PROBE_DEVICE) {
        struct text text = TEXT_IN(current->device);

        text_add_format(&text, "%s (%s)", fields[0], fields[1]);
        text_string(&text);
    } else if (message->kind == PROBE_SAID && fields[0][strspn(fields[0], "\t ")] &&
               current->said_count < OUTCOMES_MOST_SAID) {
        char *line = current->said[current->said_count++];

        set_text((struct text){line, 0, OUTCOMES_TEXT - 1}, fields[0] + strspn(fields[0], "\t "));
    } else if (message->kind == PROBE_DIFFERENCE &&
               current->difference_count < OUTCOMES_MOST_DIFFERENCES) {
        size_t index = current->difference_count++;

        current->differences[index].argument = message->number;
        set_text(TEXT_IN(current->differences[index].name), fields[0]);
        set_text(TEXT_IN(current->differences[index].facts), fields[1]);
    } else if (message->kind == PROBE_VERDICT) {
        end_launch(follower, (enum verdict)message->number, fields[0]);
    }
}

static void take_death(void *follower, bool has_hung, const char *words)
{
    enum verdict verdict = VERDICT_CRASHES;

    if (has_hung)
        verdict = VERDICT_HANGS;
    end_launch(follower, verdict, format("the replay %s", words));
}

void replays_run(const struct replay *replay, uint64_t first, uint64_t last,
                 struct outcomes *outcomes)
{
    static struct follower follower;
    const struct follow_plan plan = {
        .command = "rerun",
        .activity = "replaying",
        .archive = &replay->archive,
        .place = replay->place,
        .settings = &replay->tolerance,
        .settings_size = sizeof replay->tolerance,
        .take = take_message,
        .take_death = take_death,
        .context = &follower,
    };

    follower = (struct follower){.outcomes = outcomes};
    outcomes->fatal = follow_worker(&plan, first, last);
}
