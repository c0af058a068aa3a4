#include "outcomes.h"

#include "common/console.h"
#include "common/json_reader.h"
#include "common/json_writer.h"

#include <stdio.h>
#include <stdlib.h>

/* For JSON, after one launch, and in the counts. */
static const char *const names[VERDICTS][3] = {
    [VERDICT_AGREES] = {"agrees", "agrees", "agree"},
    [VERDICT_DIFFERS] = {"differs", "differs", "differ"},
    [VERDICT_NOT_REPEATABLE] = {"not_repeatable", "is not repeatable", "not repeatable"},
    [VERDICT_CRASHES] = {"crashes", "crashes", "crash"},
    [VERDICT_HANGS] = {"hangs", "hangs", "hang"},
    [VERDICT_FAILS] = {"fails", "fails", "fail"},
    [VERDICT_DRIVER_REPORTS] = {"driver_reports", "has errors that the driver reports",
                                "reported by the driver"},
    [VERDICT_RUNS] = {"runs", "runs", "without captured outputs"},
    [VERDICT_SKIPPED] = {"skipped", "is skipped", "skipped"},
    [VERDICT_NOT_CAPTURED] = {"not_captured", "was not captured", "not captured"},
};

static bool is_fault(enum verdict verdict)
{
    return verdict > VERDICT_AGREES && verdict < VERDICT_RUNS;
}

void outcomes_add(struct outcomes *outcomes, const struct outcome *outcome)
{
    struct outcome *list = is_fault(outcome->verdict) ? outcomes->faults : outcomes->remarks;
    size_t *count = is_fault(outcome->verdict) ? &outcomes->fault_count : &outcomes->remark_count;

    outcomes->counts[outcome->verdict]++;
    if (!*outcomes->device)
        memcpy(outcomes->device, outcome->device, sizeof outcomes->device);
    if (outcome->verdict == VERDICT_AGREES)
        return;
    for (size_t i = 0; i < *count; i++) {
        if (list[i].verdict == outcome->verdict && strcmp(list[i].kernel, outcome->kernel) == 0) {
            list[i].later++;
            return;
        }
    }
    if (*count < OUTCOMES_MOST_LISTED)
        list[(*count)++] = *outcome;
}

static void print_difference(const struct outcomes *outcomes, const struct outcome *outcome,
                             size_t index)
{
    const char *name = outcome->differences[index].name, *text = outcome->differences[index].facts;
    bool is_own = outcome->verdict == VERDICT_NOT_REPEATABLE;
    struct json document = {0};
    struct json_value facts = json_parse(&document, text, strlen(text));
    const char *relative = json_text_of(facts, "largest_relative_error");
    const char *member = "";

    if (json_member(facts, "member_offset").document)
        member = format(", member at byte %llu",
                        (unsigned long long)json_number_of(facts, "member_offset"));
    if (facts.document) {
        say("  argument %lu%s%s: %llu of %llu %s elements differ",
            outcome->differences[index].argument, *name ? format(" (%s)", name) : "", member,
            (unsigned long long)json_number_of(facts, "count"),
            (unsigned long long)json_number_of(facts, "total"), json_text_of(facts, "type"));
        say("    first at index %llu: %s %s, %s %s",
            (unsigned long long)json_number_of(facts, "index"), json_text_of(facts, "captured"),
            is_own ? "in the program" : outcomes->captured_on, json_text_of(facts, "replayed"),
            is_own ? "when run again" : outcomes->replayed_on);
        say("    largest error: %llu%s", (unsigned long long)json_number_of(facts, "largest_error"),
            relative ? format(" ULPs; relative, %s", relative) : "");
    }
    json_free(&document);
}

static void print_outcome(const struct outcomes *outcomes, const struct outcome *outcome)
{
    say("Launch %llu, kernel %s, %s%s%s.", (unsigned long long)outcome->number, outcome->kernel,
        names[outcome->verdict][1], *outcome->words ? ": " : "", outcome->words);
    for (size_t i = 0; i < outcome->difference_count; i++)
        print_difference(outcomes, outcome, i);
    for (size_t i = 0; i < outcome->said_count; i++)
        say("  > %s", outcome->said[i]);
    if (outcome->later)
        say("  Later launches of it like that: %llu.", (unsigned long long)outcome->later);
}

static void print_text(const struct outcomes *outcomes)
{
    struct strings counts = {0};

    for (size_t i = 0; i < outcomes->fault_count; i++)
        print_outcome(outcomes, &outcomes->faults[i]);
    for (size_t i = 0; i < outcomes->remark_count; i++)
        print_outcome(outcomes, &outcomes->remarks[i]);
    for (size_t i = 0; i < VERDICT_FATAL; i++) {
        if (outcomes->counts[i])
            strings_add(&counts,
                        format("%llu %s", (unsigned long long)outcomes->counts[i], names[i][2]));
    }
    if (counts.count)
        say("Launches%s%s: %s.", *outcomes->device ? " on " : "", outcomes->device,
            strings_join(&counts, ", ", SIZE_MAX));
    if (outcomes->kept)
        say("The first of them is kept in %s, for clshim replay.", outcomes->kept);
}

static void add_outcome(struct json_out *out, const struct outcome *outcome)
{
    json_out_object(out, NULL);
    json_out_number(out, "launch", outcome->number);
    json_out_text(out, "kernel", outcome->kernel);
    json_out_text(out, "verdict", names[outcome->verdict][0]);
    json_out_text(out, "reason", outcome->words);
    json_out_number(out, "later_launches", outcome->later);
    json_out_list(out, "differences");
    for (size_t i = 0; i < outcome->difference_count; i++) {
        json_out_raw(out, NULL, outcome->differences[i].facts);
        out->length -= !out->has_failed; /* reopens the object */
        out->depth++;
        json_out_number(out, "argument", outcome->differences[i].argument);
        json_out_text(out, "name", outcome->differences[i].name);
        json_out_object_end(out);
    }
    json_out_list_end(out);
    json_out_list(out, "driver_said");
    for (size_t i = 0; i < outcome->said_count; i++)
        json_out_text(out, NULL, outcome->said[i]);
    json_out_list_end(out);
    json_out_object_end(out);
}

static void add_optional(struct json_out *out, const char *name, const char *text)
{
    if (text && *text)
        json_out_text(out, name, text);
    else
        json_out_raw(out, name, "null");
}

static void print_json(const struct outcomes *outcomes, const char *error, bool is_ok)
{
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_number(&out, "format", 1);
    json_out_flag(&out, "ok", is_ok);
    add_optional(&out, "error", error);
    add_optional(&out, "device", outcomes->device);
    add_optional(&out, "kept", outcomes->kept);
    json_out_object(&out, "counts");
    for (size_t i = 0; i < VERDICT_FATAL; i++)
        json_out_number(&out, names[i][0], outcomes->counts[i]);
    json_out_object_end(&out);
    json_out_list(&out, "launches");
    for (size_t i = 0; i < outcomes->fault_count; i++)
        add_outcome(&out, &outcomes->faults[i]);
    for (size_t i = 0; i < outcomes->remark_count; i++)
        add_outcome(&out, &outcomes->remarks[i]);
    json_out_list_end(&out);
    json_out_object_end(&out);
    say_json(&out);
}

int outcomes_print(const struct outcomes *outcomes, bool as_json)
{
    const char *error = outcomes->fatal;

    if (!error && !outcomes->fault_count && !outcomes->counts[VERDICT_AGREES] &&
        !outcomes->counts[VERDICT_RUNS])
        error = outcomes->remark_count ? "no launch could be compared" : "no launch was captured";

    bool is_ok = !error && !outcomes->fault_count;
    if (as_json)
        print_json(outcomes, error, is_ok);
    else
        print_text(outcomes);
    (void)fflush(stdout);
    if (error && !as_json)
        complain(0, "%s", error);
    return is_ok ? 0 : EXIT_PROBLEMS;
}
