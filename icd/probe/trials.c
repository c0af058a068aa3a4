#include "trials.h"

#include "follow.h"
#include "heap.h"
#include "isolation/isolation.h"
#include "report.h"

enum {
    FIXED_ARGUMENTS = 2
};

struct trials {
    const struct candidates *list;
    struct verdicts *verdicts;
    char **paths;  /* of each candidate, as this program would find it; NULL to go by its name */
    size_t *tried; /* which candidates the current run has */
    size_t tried_count;
    const char **argv;
    unsigned timeout_ms;
    bool is_short; /* of memory */

    /* The last stage that the helper began. */
    size_t driver;
    char stage[32];  /* "" before the first */
    size_t furthest; /* the last driver that it has begun to load */
};

enum run_result {
    RUN_CLEAN,
    RUN_FOUND_FAULT,
    RUN_IMPOSSIBLE,
};

static struct verdict *current_verdict(const struct trials *trials)
{
    if (!*trials->stage || trials->driver >= trials->tried_count)
        return NULL;
    return &trials->verdicts->items[trials->tried[trials->driver]];
}

static bool add_to_survey(struct survey *survey, const struct probe_message *message)
{
    cl_uint counts[SURVEY_COUNTS];

    if (message->kind == PROBE_REPORT && message->number == REPORT_NO_PLATFORMS)
        survey->offers_nothing = true;
    if (message->kind == PROBE_DEVICE)
        return survey_add_device(survey, message->number, message->fields[0]);
    if (message->kind != PROBE_COUNTS)
        return true;
    for (size_t i = 0; i < SURVEY_COUNTS; i++)
        counts[i] = (cl_uint)strtoul(message->fields[i], NULL, 10);
    return survey_add_platform(survey, counts);
}

static void take_message(void *context, const struct probe_message *message)
{
    struct trials *trials = context;
    struct verdict *verdict = current_verdict(trials);

    if (message->kind == PROBE_STAGE) {
        struct text stage = TEXT_IN(trials->stage);

        trials->driver = message->number;
        if (trials->driver > trials->furthest)
            trials->furthest = trials->driver;
        text_add(&stage, message->fields[0]);
        text_string(&stage);
    } else if (message->kind == PROBE_VARIABLE || message->kind == PROBE_LIBRARY) {
        trials->is_short |=
            !verdicts_add_input(trials->verdicts, message->kind, message->fields[0]);
    } else if (verdict) {
        trials->is_short |= !add_to_survey(&verdict->survey, message);
    }
}

/* Takes the drivers that have not failed yet. */
static void prepare_run(struct trials *trials)
{
    const char **argument = trials->argv + FIXED_ARGUMENTS;

    *trials->stage = '\0';
    trials->tried_count = trials->furthest = 0;
    for (size_t i = 0; i < trials->list->count; i++) {
        struct verdict *verdict = &trials->verdicts->items[i];
        struct candidate candidate = trials->list->items[i];

        survey_free(&verdict->survey);
        if (*verdict->failure)
            continue;
        if (verdict->needs_isolation)
            candidate.wish = WISH_PROBED;
        trials->tried[trials->tried_count++] = i;
        *argument++ = probe_traits(&candidate);
        if (trials->paths[i])
            *argument++ = trials->paths[i];
        else
            *argument++ = candidate.library;
    }
    *argument = NULL;
}

/* A driver that fails before any other has been loaded fails alone. */
static bool is_worth_isolating(const struct trials *trials, const struct verdict *verdict)
{
    const struct candidate *candidate = &trials->list->items[trials->tried[trials->driver]];

    return trials->furthest > 0 && !verdict->needs_isolation && candidate->wish == WISH_AUTO &&
           isolation_is_possible();
}

static enum run_result run_once(struct trials *trials)
{
    struct cause cause;

    prepare_run(trials);
    if (!trials->tried_count)
        return RUN_CLEAN;

    enum probe_outcome outcome =
        probe_follow(trials->argv, trials->timeout_ms, take_message, trials, &cause);
    if (outcome == PROBE_DONE)
        return RUN_CLEAN;

    struct verdict *verdict = current_verdict(trials);
    if (!verdict || outcome == PROBE_STARVED) {
        report(REPORT_PROBE_IMPOSSIBLE, NULL, trials->argv[0], cause.text);
        return RUN_IMPOSSIBLE;
    }
    verdict->needs_isolation = is_worth_isolating(trials, verdict);
    if (verdict->needs_isolation)
        return RUN_FOUND_FAULT;

    struct text failure = TEXT_IN(verdict->failure);
    text_add_format(&failure, "%s while %s", cause.text, trials->stage);
    text_string(&failure);
    verdict->timed_out = outcome == PROBE_TIMED_OUT;
    return RUN_FOUND_FAULT;
}

static bool run_until_clean(struct trials *trials)
{
    enum run_result result;

    for (size_t i = 0; i < trials->list->count; i++)
        trials->paths[i] = os_library_find(trials->list->items[i].library);
    do
        result = run_once(trials);
    while (result == RUN_FOUND_FAULT);
    for (size_t i = 0; i < trials->list->count; i++)
        free(trials->paths[i]);
    return result == RUN_CLEAN && !trials->is_short;
}

bool trials_run(const struct candidates *list, const char *helper, const char *loader,
                unsigned timeout_ms, struct verdicts *verdicts)
{
    struct trials trials = {
        .list = list,
        .verdicts = verdicts,
        .paths = heap_zeroed(list->count, sizeof(char *)),
        .tried = heap_zeroed(list->count, sizeof(size_t)),
        .argv = heap_zeroed(FIXED_ARGUMENTS + 2 * list->count + 1, sizeof(char *)),
        .timeout_ms = timeout_ms,
    };
    bool is_clean = false;

    if (trials.paths && trials.tried && trials.argv) {
        trials.argv[0] = helper;
        trials.argv[1] = loader;
        report(REPORT_PROBING, NULL, helper, NULL);
        is_clean = run_until_clean(&trials);
    } else {
        report(REPORT_PROBE_IMPOSSIBLE, NULL, helper, "memory ran short");
    }
    for (size_t i = 0; !is_clean && i < verdicts->count; i++)
        survey_free(&verdicts->items[i].survey);
    free(trials.paths);
    free(trials.tried);
    free(trials.argv);
    return is_clean;
}
