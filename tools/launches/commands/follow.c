#include "follow.h"

#include "command/drivers/default_loader.h"
#include "common/console.h"
#include "common/pool.h"
#include "common/scratch.h"
#include "common/system.h"
#include "launches/worker/packing.h"
#include "os_process.h"
#include "os_program.h"
#include "probe/follow.h"

#include <stdlib.h>

struct follower {
    const struct follow_plan *plan;
    uint64_t place, done, last;
    bool is_under_way;
    char step[64];
    char first_said[512]; /* by a driver, outside any launch */
    const char *fatal;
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

    follower->place = follower->done + 1;
    follower->is_under_way = true;
    text_add_format(&text, "%s %lu of %llu: %s", follower->plan->activity, message->number,
                    (unsigned long long)follower->last, message->fields[0]);
    show_progress(text_string(&text));
}

static void end_launch(struct follower *follower)
{
    follower->done = follower->place;
    follower->is_under_way = false;
}

static void give_up(struct follower *follower, const char *words)
{
    if (*follower->first_said && !follower->place)
        follower->fatal = format("%s. %s", words, follower->first_said);
    else
        follower->fatal = format("%s", words);
}

static void take_message(void *context, const struct probe_message *message)
{
    struct follower *follower = context;
    const char *words = message->fields[0];

    if (message->kind == PROBE_VERDICT && message->number == PACKING_FATAL) {
        give_up(follower, words);
        return;
    }
    if (message->kind == PROBE_LAUNCH && message->number == follower->done + 1)
        begin_launch(follower, message);
    if (message->kind == PROBE_STAGE)
        set_text(TEXT_IN(follower->step), words);
    if (message->kind == PROBE_SAID && !*follower->first_said)
        set_text(TEXT_IN(follower->first_said), words + strspn(words, "\t "));
    if (!follower->is_under_way)
        return;
    follower->plan->take(follower->plan->context, message);
    if (message->kind == PROBE_VERDICT)
        end_launch(follower);
}

/* Returns the value to put back. */
static const char * override(const char *variable, const char *value)
{
    const char *old = keep(os_variable(variable));

    if (value)
        os_program_set(variable, value);
    return old;
}

static const char *write_launch_list(const struct archive *archive)
{
    const char *path = format("%s/" PACKING_LAUNCH_LIST, scratch_folder());
    const struct os_bytes list = {archive->files, (size_t)archive->count * sizeof *archive->files};
    struct cause cause;

    system_remove(path);
    if (os_file_create(path, (struct os_bytes){"", 0}, list, &cause) == OS_MADE)
        return NULL;
    return format("cannot write to %s: %s", scratch_folder(), cause.text);
}

static struct strings command_of(const struct follower *follower)
{
    const struct follow_plan *plan = follower->plan;
    struct text settings = {must(malloc(2 * plan->settings_size + 1)), 0, 2 * plan->settings_size};
    struct strings command = {0};

    packing_add(&settings, plan->settings, plan->settings_size);
    strings_add(&command, system_own_path());
    strings_add(&command, plan->command);
    strings_add(&command, plan->archive->folder);
    strings_add(&command, scratch_folder());
    strings_add(&command, format("%llu", (unsigned long long)follower->done + 1));
    strings_add(&command, format("%llu", (unsigned long long)follower->last));
    strings_add(&command, text_string(&settings));
    for (size_t i = 0; i < plan->words.count; i++)
        strings_add(&command, plan->words.items[i]);
    strings_add(&command, NULL);
    return command;
}

static void take_death(struct follower *follower, bool has_hung, const char *words)
{
    const struct follow_plan *plan = follower->plan;

    follower->is_under_way = false;
    if (plan->tries_again && plan->tries_again(plan->context, has_hung, words))
        return;
    plan->take_death(plan->context, has_hung, words);
    end_launch(follower);
}

static void follow_one_worker(struct follower *follower)
{
    const struct follow_plan *plan = follower->plan;
    const uint64_t done_before = follower->done;
    struct cause how;
    enum probe_outcome outcome = probe_follow(command_of(follower).items, plan->place.limit_ms,
                                              take_message, follower, &how);

    if (follower->fatal)
        return;
    if (outcome == PROBE_UNSTARTED || outcome == PROBE_STARVED) {
        follower->fatal = format("cannot run a child process: %s", how.text);
    } else if (outcome == PROBE_DONE) {
        if (follower->done == done_before)
            follower->fatal = "a child process ended without a verdict";
    } else if (follower->is_under_way) {
        take_death(follower, outcome == PROBE_TIMED_OUT,
                   format("%s while %s", how.text, follower->step));
    } else if (follower->done == done_before) {
        give_up(follower, format("the replay %s while %s", how.text, follower->step));
    }
}

const char *follow_worker(const struct follow_plan *plan, uint64_t first, uint64_t last)
{
    struct follower follower = {.plan = plan, .done = first - 1, .last = last};

    default_loader_pass_on();

    const char *drivers = override("CLSHIM_DRIVERS", plan->place.drivers);
    const char *devices = override("CLSHIM_DEVICES", plan->place.devices);
    follower.fatal = write_launch_list(plan->archive);
    while (follower.done < last && !follower.fatal && !(plan->is_enough && *plan->is_enough))
        follow_one_worker(&follower);
    os_program_set("CLSHIM_DRIVERS", drivers);
    os_program_set("CLSHIM_DEVICES", devices);
    show_progress("");
    return follower.fatal;
}
