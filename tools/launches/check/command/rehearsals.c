#include "rehearsals.h"

#include "launches/check/messages.h"
#include "program_state.h"

enum {
    /* More than the search for any one fault needs. */
    MOST_DEATHS = 48
};

/* What is known of the launch under way. */
struct listener {
    struct follow_plan plan;
    struct check_report *report;
    uint64_t place;
    char device[600];
    char trial[24]; /* the key of the one that is running; empty if none is */
    char said[256]; /* the last line that the driver has printed in it */
    struct finding_list findings;

    enum fate fate;    /* as the worker has told it */
    const char *cause; /* the same */
    const char *first_death;
    bool has_died_idle;
};

static void set_text(struct text text, const char *words)
{
    text_add(&text, words);
    text_string(&text);
}

static const char *lasting_device(struct listener *listener)
{
    struct strings *devices = &listener->report->devices;

    for (size_t i = 0; i < devices->count; i++) {
        if (strcmp(devices->items[i], listener->device) == 0)
            return devices->items[i];
    }
    strings_add(devices, format("%s", listener->device));
    return devices->items[devices->count - 1];
}

static void count_checked(struct listener *listener, const struct launch *launch)
{
    const char *device = lasting_device(listener);

    listener->report->checked++;
    for (size_t i = 0; i < listener->findings.count; i++) {
        struct check_entry *entry =
            check_report_add(listener->report, launch, &listener->findings.items[i]);

        if (!entry)
            continue;
        entry->place = listener->place;
        entry->device = device;
        entry->crash = listener->first_death;
    }
}

/* With a reason, the launch was not checked. */
static void end_launch(struct listener *listener, const char *reason)
{
    struct launch launch;
    const char *fault = archive_read(listener->plan.archive, listener->place, &launch);

    if (!fault && !reason)
        reason = program_state_doubt(&launch, &listener->findings);
    if (fault)
        check_report_add_gap(listener->report, (struct check_gap){NULL, fault, 1});
    else if (reason)
        check_report_add_gap(listener->report, (struct check_gap){launch.kernel, reason, 1});
    else
        count_checked(listener, &launch);
    launch_free(&launch);
    listener->plan.words = (struct strings){0};
    listener->first_death = NULL;
    listener->has_died_idle = false;
}

static void begin_launch(struct listener *listener, uint64_t place)
{
    listener->place = place;
    listener->trial[0] = '\0';
    listener->fate = FATE_RAN;
    finding_list_free(&listener->findings);
}

static void take_device(struct listener *listener, const struct probe_message *message)
{
    struct text text = TEXT_IN(listener->device);

    text_add_format(&text, "%s (%s)", message->fields[0], message->fields[1]);
    text_string(&text);
}

static void take(void *context, const struct probe_message *message)
{
    struct listener *listener = context;
    struct finding finding;

    if (message->kind == PROBE_LAUNCH) {
        begin_launch(listener, message->number);
    } else if (message->kind == PROBE_DEVICE) {
        take_device(listener, message);
    } else if (message->kind == PROBE_STAGE) {
        listener->trial[0] = '\0';
    } else if (message->kind == MESSAGE_TRIAL) {
        set_text(TEXT_IN(listener->trial), message->fields[0]);
        listener->said[0] = '\0';
    } else if (message->kind == PROBE_SAID && *message->fields[0]) {
        set_text(TEXT_IN(listener->said), message->fields[0]);
    } else if (message->kind == MESSAGE_FATE) {
        listener->fate = (enum fate)message->number;
        listener->cause = format("%s", message->fields[0]);
    } else if (message->kind == MESSAGE_FINDING && finding_read(&finding, message)) {
        finding_list_add(&listener->findings, &finding);
    } else if (message->kind == MESSAGE_RESULT && message->number == RESULT_CHECKED) {
        end_launch(listener, NULL);
    } else if (message->kind == MESSAGE_RESULT) {
        end_launch(listener, message->fields[0]);
    }
}

/* A crash outside a trial may be the doing of an earlier launch, so it gets one more try. */
static bool tries_again(void *context, bool has_hung, const char *words)
{
    struct listener *listener = context;
    enum fate fate = listener->fate;

    if (!*listener->trial) {
        bool is_first = !listener->has_died_idle;

        listener->has_died_idle = true;
        return is_first && !has_hung;
    }
    if (fate != FATE_RAN)
        words = listener->cause;
    else if (has_hung)
        fate = FATE_HUNG;
    else
        fate = FATE_CRASHED;
    if (*listener->said)
        words = format("%s, after printing: %s", words, listener->said);
    if (!listener->first_death)
        listener->first_death = words;
    strings_add(&listener->plan.words, format("%d%s", (int)fate, listener->trial));
    return listener->plan.words.count <= MOST_DEATHS;
}

static void take_death(void *context, bool has_hung, const char *words)
{
    (void)has_hung;
    end_launch(context, format("the rehearsal %s", words));
}

const char *rehearsals_run(const struct archive *archive, struct follow_place place,
                           struct check_report *report)
{
    const struct check_settings settings = {.task = TASK_REHEARSE,
                                            .takes_any_device = place.drivers || place.devices};
    struct listener listener = {.report = report};

    listener.plan = (struct follow_plan){
        .command = "rehearse",
        .activity = "checking",
        .archive = archive,
        .place = place,
        .settings = &settings,
        .settings_size = sizeof settings,
        .take = take,
        .tries_again = tries_again,
        .take_death = take_death,
        .context = &listener,
    };

    const char *fault = follow_worker(&listener.plan, 1, archive->count);
    finding_list_free(&listener.findings);
    return fault;
}
