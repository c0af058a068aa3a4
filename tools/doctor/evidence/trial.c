#include "trial.h"

#include "common/console.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "probe/follow.h"

#include <stdlib.h>

enum {
    MOST_SAID = 6,
    LONGEST_SAID = 300,
};

static unsigned limit_ms = PROBE_DEFAULT_TIMEOUT_MS;

void trial_set_limit(unsigned milliseconds)
{
    limit_ms = milliseconds;
}

bool trial_is_good(const struct trial *trial)
{
    return !trial->failure && !trial->was_refused && trial->devices &&
           trial->working == trial->devices;
}

static const char *or_null(const char *field)
{
    return *field ? field : NULL;
}

static void keep_finding(struct trial *trial, struct finding finding)
{
    if (trial->finding_count < TRIAL_MOST_FINDINGS)
        trial->findings[trial->finding_count++] = finding;
}

static struct finding finding_of(const struct candidate *library,
                                 const struct probe_message *message)
{
    const struct report record = {
        .kind = (enum report_kind)message->number,
        .level = REPORT_WARN,
        .where = library->source,
        .what = message->fields[0],
        .cause = message->fields[1],
    };

    return findings_from_report(&record);
}

/* What depends on the other drivers is taken from the run together, if there is one. */
static void take_report_on_company(const struct candidate *library, struct fact *fact,
                                   const struct probe_message *message)
{
    struct finding finding = finding_of(library, message);

    finding.is_problem = false;
    if (message->number == REPORT_ISOLATED) {
        fact_text(fact, "isolated", message->fields[1]);
    } else if (message->number == REPORT_LONE_SKIPPED) {
        finding.remedy = "To use it, choose it alone";
        finding.command = remedy_set("CLSHIM_DRIVERS", library->name);
        findings_add(finding);
    } else if (message->number == REPORT_NOT_ISOLATED && !*fact_get(fact, "not_isolated")) {
        fact_text(fact, "not_isolated", message->fields[1]);
        findings_add(finding);
    }
}

static bool sets_aside(enum report_kind kind)
{
    return kind == REPORT_LONE_SKIPPED || kind == REPORT_BESIDE_LONE ||
           kind == REPORT_SECOND_COPY || kind == REPORT_PLATFORM_DUPLICATE ||
           kind == REPORT_LIBRARY_DUPLICATE;
}

static void take_signals(struct trial *trial, const struct probe_message *message)
{
    struct strings names = strings_split(message->fields[1], ", "), signals = {0};

    for (size_t i = 0; i < names.count; i++) {
        if (*names.items[i])
            strings_add(&signals, names.items[i]);
    }
    fact_strings(trial->fact, "changes_signals", &signals);
    findings_add((struct finding){
        .code = "signals_changed",
        .subject = trial->name,
        .cause = format("it changes how a program handles %s", strings_join(&signals, ", ", 6)),
    });
}

static void take_report(struct trial *trial, const struct probe_message *message)
{
    enum report_kind kind = (enum report_kind)message->number;
    struct finding finding = finding_of(trial->libraries, message);

    if (kind == REPORT_ISOLATED || kind == REPORT_NOT_ISOLATED || sets_aside(kind)) {
        if (trial->fact)
            take_report_on_company(trial->libraries, trial->fact, message);
        return;
    }
    if (kind == REPORT_SIGNALS_CHANGED) {
        if (trial->fact)
            take_signals(trial, message);
        return;
    }
    trial->offers_nothing |= kind == REPORT_NO_PLATFORMS;
    finding.is_problem = kind != REPORT_NO_PLATFORMS && kind != REPORT_VERSION_UNREADABLE;
    if (finding.is_problem) {
        trial->was_refused = true;
        trial->refusal = kind;
    }
    if (kind == REPORT_DEPENDENCY_MISSING)
        trial->missing = format("%s", message->fields[1]);
    if (kind != REPORT_VERSION_UNREADABLE)
        keep_finding(trial, finding);
    else if (trial->fact)
        findings_add(finding);
}

static void take_facts(struct trial *trial, const struct probe_message *message)
{
    const char *const *fields = message->fields;

    if (message->kind == PROBE_LOADED) {
        fact_text(trial->fact, "path", or_null(fields[0]));
        fact_literal(trial->fact, "load_ms", format("%lu", message->number));
    } else if (message->kind == PROBE_PLATFORM) {
        struct strings missing = strings_split(or_null(fields[2]), " ");

        trial->platform = fact_append(trial->fact, "platforms");
        fact_text(trial->platform, "name", fields[0]);
        fact_text(trial->platform, "version", fields[1]);
        fact_strings(trial->platform, "missing_functions", &missing);
        fact_add(trial->platform, "devices", FACT_LIST);
    } else if (message->kind == PROBE_DEVICE && trial->platform) {
        trial->device = fact_append(trial->platform, "devices");
        fact_text(trial->device, "name", fields[0]);
        fact_text(trial->device, "type", fields[1]);
        fact_text(trial->device, "identity", or_null(fields[2]));
        fact_text(trial->device, "kernel", NULL);
    } else if (message->kind == PROBE_DETAILS && trial->device) {
        fact_literal(trial->device, "vendor_id", format("%lu", message->number));
        fact_text(trial->device, "driver_version", fields[0]);
    } else if (message->kind == PROBE_KERNEL && trial->device) {
        fact_text(trial->device, "kernel", fields[0]);
        fact_flag(trial->device, "works", message->number);
    }
}

static void take_kernel(struct trial *trial, const struct probe_message *message)
{
    trial->working += message->number;
    if (message->number || !trial->device)
        return;
    keep_finding(trial, (struct finding){
                            .is_problem = true,
                            .code = "kernel_failed",
                            .subject = trial->name,
                            .cause = format("a small kernel fails on %s: %s",
                                            fact_get(trial->device, "name"), message->fields[0]),
                            .remedy = "Update or reinstall the driver",
                        });
}

/* A driver may print without end, so the lines share their memory. */
static void take_said(struct trial *trial, const char *line)
{
    struct strings *said = &trial->said;
    size_t length = strlen(line);

    while (length && (line[length - 1] == '\r' || line[length - 1] == ' '))
        length--;
    if (!length)
        return;
    if (said->count < MOST_SAID) {
        strings_add(said, format("%*s", LONGEST_SAID, ""));
    } else {
        const char *oldest = said->items[0];

        memmove(said->items, said->items + 1, (MOST_SAID - 1) * sizeof *said->items);
        said->items[MOST_SAID - 1] = oldest;
    }

    struct text text = {(char *)said->items[said->count - 1], 0, LONGEST_SAID};
    text_add_bytes(&text, line, length);
    text_string(&text);
}

static void take_share(struct trial *trial, const struct probe_message *message)
{
    size_t index =
        message->kind == PROBE_REPORT ? strtoul(message->fields[2], NULL, 10) : trial->index;

    if (index >= trial->count)
        return;

    struct share *share = &trial->shares[index];
    share->devices += message->kind == PROBE_DEVICE;
    if (message->kind != PROBE_REPORT || !*message->fields[2])
        return;
    share->is_set_aside |= sets_aside((enum report_kind)message->number);
    if (share->fact)
        take_report_on_company(&trial->libraries[index], share->fact, message);
}

static void take_message(void *context, const struct probe_message *message)
{
    struct trial *trial = context;
    const char *const *fields = message->fields;

    if (trial->fact)
        take_facts(trial, message);
    if (message->kind == PROBE_STAGE) {
        trial->index = message->number;
        trial->stage = format("%s", fields[0]);
        show_progress(format("%s: %s", trial->name, trial->stage));
    } else if (message->kind == PROBE_SAID) {
        take_said(trial, fields[0]);
    } else if (trial->shares) {
        take_share(trial, message);
    } else if (message->kind == PROBE_REPORT) {
        take_report(trial, message);
    } else if (message->kind == PROBE_PLATFORM) {
        strings_add(&trial->platforms, format("%s", fields[0]));
    } else if (message->kind == PROBE_DEVICE) {
        trial->devices++;
        trial->gpus += strcmp(fields[1], "gpu") == 0;
    } else if (message->kind == PROBE_KERNEL) {
        take_kernel(trial, message);
    } else if (message->kind == PROBE_MISS && message->number < PROBE_MISS_KINDS) {
        strings_add(&trial->misses[message->number],
                    *fields[1] ? format("%s (%s)", fields[0], fields[1]) : format("%s", fields[0]));
    }
}

void trial_run(struct trial *trial, const char *mode, const struct candidate *libraries,
               size_t count)
{
    struct strings argv = {0};
    struct cause how;

    strings_add(&argv, system_own_path());
    strings_add(&argv, "examine");
    strings_add(&argv, mode);
    for (size_t i = 0; i < count; i++) {
        strings_add(&argv, probe_traits(&libraries[i]));
        strings_add(&argv, libraries[i].library);
    }
    strings_add(&argv, NULL);
    trial->libraries = libraries;
    trial->count = count;

    enum probe_outcome outcome = probe_follow(argv.items, limit_ms, take_message, trial, &how);
    show_progress("");
    if (outcome == PROBE_UNSTARTED)
        exit(complain(EXIT_PROBLEMS, "cannot start a child process: %s", how.text));
    if (outcome == PROBE_STARVED)
        exit(
            complain(EXIT_PROBLEMS, "cannot try %s in a child process: %s", trial->name, how.text));
    trial->timed_out = outcome == PROBE_TIMED_OUT;
    if (outcome == PROBE_DONE)
        return;
    trial->failure = format("%s while %s", how.text, trial->stage);
    keep_finding(trial, (struct finding){
                            .is_problem = true,
                            .code = trial->timed_out ? "hang" : "crash",
                            .subject = libraries->source,
                            .cause = format("%s %s", libraries->library, trial->failure),
                            .remedy = "Update or reinstall it",
                        });
}
