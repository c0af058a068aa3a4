#include "follow.h"

#include "command/drivers/usual.h"
#include "common/console.h"
#include "common/pool.h"
#include "common/scratch.h"
#include "common/system.h"
#include "os_process.h"
#include "os_program.h"
#include "probe/follow.h"

#include <stdlib.h>

struct follower {
    struct outcomes *outcomes;
    struct outcome current;
    bool is_under_way;
    uint64_t last, done;
    char stage[64];
};

static void set_text(struct text text, const char *words)
{
    text_add(&text, words);
    text_string(&text);
}

static void begin_launch(struct follower *follower, const struct probe_message *message)
{
    char line[128];
    struct text text = TEXT_IN(line);

    follower->current = (struct outcome){.index = message->number,
                                         .number = strtoull(message->fields[1], NULL, 10)};
    follower->is_under_way = true;
    set_text(TEXT_IN(follower->current.kernel), message->fields[0]);
    text_add_format(&text, "replaying %lu of %llu: %s", message->number,
                    (unsigned long long)follower->last, message->fields[0]);
    show_progress(text_string(&text));
}

/* What a kernel prints is of interest only if it went wrong in some other way than its results. */
static void end_launch(struct follower *follower, enum verdict verdict, const char *words)
{
    struct outcome *current = &follower->current;

    if (verdict >= VERDICT_FATAL || !follower->is_under_way) {
        follower->outcomes->fatal = format("%s%s%s", words, current->said_count ? ". " : "",
                                           current->said_count ? current->said[0] : "");
        return;
    }
    current->verdict = verdict;
    set_text(TEXT_IN(current->words), words);
    if (verdict == VERDICT_DIFFERS || verdict >= VERDICT_RUNS)
        current->said_count = 0;
    outcomes_add(follower->outcomes, current);
    follower->done = current->index;
    follower->is_under_way = false;
    current->said_count = 0;
}

static void take_message(void *context, const struct probe_message *message)
{
    struct follower *follower = context;
    struct outcome *current = &follower->current;
    const char *const *fields = message->fields;

    if (message->kind == PROBE_LAUNCH) {
        begin_launch(follower, message);
    } else if (message->kind == PROBE_STAGE) {
        set_text(TEXT_IN(follower->stage), fields[0]);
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

/* The child has none of the environment's files loaded, and so must be told of its drivers. */
static void choose_drivers(const struct replay *replay)
{
    static bool knows_environment;
    const struct environment *environment = usual_environment();
    const char *folders = keep(os_variable("CLSHIM_VENDOR_DIRS"));

    usual_include_library();
    if (environment->loader && !knows_environment && !system_uses_pe)
        os_program_set("CLSHIM_VENDOR_DIRS", format("%s/etc/OpenCL/vendors:%s", environment->path,
                                                    folders ? folders : ""));
    knows_environment = true;
    if (replay->drivers)
        os_program_set("CLSHIM_DRIVERS", replay->drivers);
    if (replay->devices)
        os_program_set("CLSHIM_DEVICES", replay->devices);
}

void follow_replay(const struct replay *replay, uint64_t first, uint64_t last,
                   struct outcomes *outcomes)
{
    static struct follower follower;

    choose_drivers(replay);
    follower = (struct follower){.outcomes = outcomes, .last = last, .done = first - 1};
    while (follower.done < last && !outcomes->fatal) {
        const char *argv[] = {
            system_own_path(),
            "rerun",
            replay->archive.folder,
            scratch_folder(),
            format("%llu", (unsigned long long)follower.done + 1),
            format("%llu", (unsigned long long)last),
            replay->ulps,
            replay->relative,
            NULL,
        };
        struct cause how;
        enum probe_outcome outcome =
            probe_follow(argv, replay->limit_ms, take_message, &follower, &how);

        if (outcome == PROBE_DONE)
            break;
        if (outcome == PROBE_UNSTARTED || outcome == PROBE_STARVED)
            outcomes->fatal = format("cannot run a child process: %s", how.text);
        else
            end_launch(&follower, outcome == PROBE_TIMED_OUT ? VERDICT_HANGS : VERDICT_CRASHES,
                       format("the replay %s while %s", how.text, follower.stage));
    }
    show_progress("");
}
