#include "summary.h"

#include "common/console.h"

#include <stdio.h>

enum {
    MOST_SHOWN = 10 /* in the text, of the faults and of the rest */
};

static const struct {
    const char *key, *of_one, *of_many;
} verdicts[VERDICTS] = {
    [VERDICT_CRASHES] = {"crashes", "crashes", "crash"},
    [VERDICT_HANGS] = {"hangs", "hangs", "hang"},
    [VERDICT_DIFFERS] = {"differs", "differs", "differ"},
    [VERDICT_DRIVER_REPORTS] = {"driver_reports", "has errors that the driver reports",
                                "reported by the driver"},
    [VERDICT_NOT_REPEATABLE] = {"not_repeatable", "is not repeatable", "not repeatable"},
    [VERDICT_FAILS] = {"fails", "fails", "fail"},
    [VERDICT_IMPRECISE] = {"imprecise", "is imprecise", "imprecise"},
    [VERDICT_AGREES] = {"agrees", "agrees", "agree"},
    [VERDICT_RUNS] = {"runs", "runs", "without captured outputs"},
    [VERDICT_UNSUPPORTED] = {"unsupported", "is unsupported", "unsupported"},
    [VERDICT_SKIPPED] = {"skipped", "is skipped", "skipped"},
    [VERDICT_NOT_CAPTURED] = {"not_captured", "was not captured", "not captured"},
};

static const struct {
    const char *key, *words;
} rules[RULES] = {
    [RULE_SIZE] = {"size", NULL},
    [RULE_BIAS] = {"bias", "the errors are small, but lean one way, as rounding errors do not"},
    [RULE_SMALL_VALUES] = {"small_values", "these values are tiny, or tiny beside the rest"},
    [RULE_ROUNDED] = {"rounded", "they are one apart, as after rounding to an integer"},
    [RULE_FIXED_POINT] = {"fixed_point", "they are as near as sums in fixed point would be"},
    [RULE_REORDERED] = {"reordered",
                        "the values are the same, in an order that atomics may have changed"},
    [RULE_FLOAT_BITS] = {"float_bits", "they would agree as the bits of floating-point values"},
};

static const char *shown(const struct difference *facts, uint64_t bits)
{
    char value[32];
    struct text text = TEXT_IN(value);

    elements_show(&facts->element, bits, &text);
    return format("%s", text_string(&text));
}

static void print_heading(const struct named_difference *difference)
{
    const struct difference *facts = &difference->facts;
    const char *name = "", *member = "", *remark = "";

    if (*difference->name)
        name = format(" (%s)", difference->name);
    if (facts->element.stride)
        member = format(", member at byte %zu", facts->element.offset);
    if (facts->grade == GRADE_IMPRECISE)
        remark = " slightly";
    if (facts->rule == RULE_REORDERED)
        remark = " in order";
    say("  argument %lu%s%s: %llu of %llu %s elements differ%s", difference->argument, name, member,
        (unsigned long long)facts->count, (unsigned long long)facts->total,
        elements_name(facts->element), remark);
}

static void print_difference(const struct named_difference *difference, const char *captured_on,
                             const char *replayed_on)
{
    const struct difference *facts = &difference->facts;
    const char *unit = "";

    if (facts->element.class == ELEMENT_FLOAT)
        unit = format(" ULPs; relative, %.3g", facts->relative);
    print_heading(difference);
    say("    first at index %llu: %s %s, %s %s", (unsigned long long)facts->first,
        shown(facts, facts->captured), captured_on, shown(facts, facts->replayed), replayed_on);
    say("    largest error: %llu%s; scaled, %.3g at index %llu",
        (unsigned long long)facts->distance, unit, facts->error, (unsigned long long)facts->worst);
    if (rules[facts->rule].words)
        say("    %s", rules[facts->rule].words);
    if (facts->is_inferred)
        say("    the kernel declares another type; its code and the data show this one");
}

static void print_outcome(const struct summary *summary, const struct outcome *outcome)
{
    const char *reason = "";

    if (*outcome->words)
        reason = format(": %s", outcome->words);
    say("Launch %llu, kernel %s, %s%s.", (unsigned long long)outcome->number, outcome->kernel,
        verdicts[outcome->verdict].of_one, reason);
    for (size_t i = 0; i < outcome->difference_count; i++) {
        if (outcome->verdict == VERDICT_NOT_REPEATABLE)
            print_difference(&outcome->differences[i], "in the program", "when run again");
        else
            print_difference(&outcome->differences[i], summary->captured_on, summary->replayed_on);
    }
    for (size_t i = 0; i < outcome->said_count; i++)
        say("  > %s", outcome->said[i]);
    if (outcome->others)
        say("  Other launches of it like that: %llu.", (unsigned long long)outcome->others);
}

/* Each verdict shows its worst kernel, however many come before. */
static void print_outcomes(const struct summary *summary, bool are_faults)
{
    const struct outcomes *outcomes = &summary->outcomes;
    size_t shown_count = 0, hidden[VERDICTS] = {0};
    struct strings more = {0};

    for (size_t i = 0; i < outcomes->listed_count; i++) {
        const struct outcome *outcome = outcomes->listed[i];
        bool is_first = !i || outcomes->listed[i - 1]->verdict != outcome->verdict;

        if (outcomes_is_fault(outcome->verdict) != are_faults)
            continue;
        if (shown_count++ < MOST_SHOWN || is_first)
            print_outcome(summary, outcome);
        else
            hidden[outcome->verdict]++;
    }
    for (size_t i = 0; i < VERDICTS; i++) {
        if (hidden[i])
            strings_add(&more, format("%zu more %s", hidden[i], verdicts[i].of_many));
    }
    if (more.count)
        say("Kernels that only --json lists: %s.", strings_join(&more, ", ", SIZE_MAX));
}

static void print_timings(const struct outcomes *outcomes)
{
    if (outcomes->timing_count)
        say("%12s %9s %12s %12s  %s", "total ms", "launches", "mean ms", "least ms", "kernel");
    for (size_t i = 0; i < outcomes->timing_count; i++) {
        const struct timing *timing = outcomes->timings[i];
        const double total = (double)timing->total_ns / 1e6;

        say("%12.3f %9llu %12.3f %12.3f  %s", total, (unsigned long long)timing->launches,
            total / (double)timing->launches, (double)timing->least_ns / 1e6, timing->kernel);
    }
}

static void add_count(struct strings *list, uint64_t count, const char *words)
{
    if (count)
        strings_add(list, format("%llu %s", (unsigned long long)count, words));
}

static void print_counts(const struct summary *summary)
{
    const uint64_t *counts = summary->outcomes.counts;
    struct strings list = {0};
    const char *device = "";

    add_count(&list, counts[VERDICT_AGREES], verdicts[VERDICT_AGREES].of_many);
    for (size_t i = 0; i < VERDICTS; i++) {
        if (i != VERDICT_AGREES)
            add_count(&list, counts[i], verdicts[i].of_many);
    }
    if (summary->device)
        device = format(" on %s", summary->device);
    if (list.count)
        say("Launches%s: %s.", device, strings_join(&list, ", ", SIZE_MAX));
}

static void print_unexamined(const struct unexamined *unexamined)
{
    struct strings list = {0};

    add_count(&list, unexamined->no_room, "for which there was no room");
    add_count(&list, unexamined->in_command_buffers, "in command buffers");
    add_count(&list, unexamined->not_sampled, "outside the sample");
    add_count(&list, unexamined->deleted, "deleted from the folder");
    add_count(&list, unexamined->after_difference, "after the first difference");
    if (list.count)
        say("Not examined: %s.", strings_join(&list, ", ", SIZE_MAX));
}

static void print_text(const struct summary *summary)
{
    print_outcomes(summary, true);
    print_outcomes(summary, false);
    print_timings(&summary->outcomes);
    print_counts(summary);
    print_unexamined(&summary->unexamined);
    if (summary->not_covered)
        say("%s", summary->not_covered);
    if (summary->kept)
        say("The worst launch is kept in %s, for clshim replay.", summary->kept);
}

static void add_difference(struct json_out *out, const struct named_difference *difference)
{
    const struct difference *facts = &difference->facts;

    json_out_object(out, NULL);
    json_out_number(out, "argument", difference->argument);
    json_out_text(out, "name", difference->name);
    json_out_text(out, "type", elements_name(facts->element));
    json_out_flag(out, "type_is_inferred", facts->is_inferred);
    if (facts->element.stride)
        json_out_number(out, "member_offset", facts->element.offset);
    json_out_flag(out, "wrong", facts->grade == GRADE_WRONG);
    json_out_text(out, "rule", rules[facts->rule].key);
    json_out_number(out, "count", facts->count);
    json_out_number(out, "total", facts->total);
    json_out_number(out, "index", facts->first);
    json_out_text(out, "captured", shown(facts, facts->captured));
    json_out_text(out, "replayed", shown(facts, facts->replayed));
    json_out_number(out, "largest_error", facts->distance);
    if (facts->element.class == ELEMENT_FLOAT)
        json_out_text(out, "largest_relative_error", format("%.3g", facts->relative));
    json_out_real(out, "scaled_error", facts->error);
    json_out_number(out, "worst_index", facts->worst);
    json_out_object_end(out);
}

static void add_outcome(struct json_out *out, const struct outcome *outcome)
{
    json_out_object(out, NULL);
    json_out_number(out, "launch", outcome->number);
    json_out_text(out, "kernel", outcome->kernel);
    json_out_text(out, "verdict", verdicts[outcome->verdict].key);
    if (*outcome->aspect)
        json_out_text(out, "differs_in", outcome->aspect);
    json_out_text(out, "reason", outcome->words);
    json_out_number(out, "later_launches", outcome->others);
    json_out_list(out, "differences");
    for (size_t i = 0; i < outcome->difference_count; i++)
        add_difference(out, &outcome->differences[i]);
    json_out_list_end(out);
    json_out_list(out, "driver_said");
    for (size_t i = 0; i < outcome->said_count; i++)
        json_out_text(out, NULL, outcome->said[i]);
    json_out_list_end(out);
    json_out_object_end(out);
}

static void add_unexamined(struct json_out *out, const struct unexamined *unexamined)
{
    json_out_flag(out, "cut_short", unexamined->is_cut_short);
    json_out_object(out, "not_examined");
    json_out_number(out, "no_room", unexamined->no_room);
    json_out_number(out, "in_command_buffers", unexamined->in_command_buffers);
    json_out_number(out, "not_sampled", unexamined->not_sampled);
    json_out_number(out, "deleted", unexamined->deleted);
    json_out_number(out, "after_difference", unexamined->after_difference);
    json_out_object_end(out);
}

static void add_timings(struct json_out *out, const struct outcomes *outcomes)
{
    json_out_list(out, "profile");
    for (size_t i = 0; i < outcomes->timing_count; i++) {
        json_out_object(out, NULL);
        json_out_text(out, "kernel", outcomes->timings[i]->kernel);
        json_out_number(out, "launches", outcomes->timings[i]->launches);
        json_out_number(out, "total_ns", outcomes->timings[i]->total_ns);
        json_out_number(out, "least_ns", outcomes->timings[i]->least_ns);
        json_out_object_end(out);
    }
    json_out_list_end(out);
}

static void print_json(const struct summary *summary, const char *error, bool is_ok)
{
    const struct outcomes *outcomes = &summary->outcomes;
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_number(&out, "format", 1);
    json_out_flag(&out, "ok", is_ok);
    json_out_text(&out, "error", error);
    json_out_text(&out, "device", summary->device);
    json_out_text(&out, "kept", summary->kept);
    json_out_text(&out, "not_covered", summary->not_covered);
    json_out_object(&out, "counts");
    for (size_t i = 0; i < VERDICTS; i++)
        json_out_number(&out, verdicts[i].key, outcomes->counts[i]);
    json_out_object_end(&out);
    add_unexamined(&out, &summary->unexamined);
    json_out_list(&out, "edited");
    for (size_t i = 0; i < summary->edited.count; i++)
        json_out_text(&out, NULL, summary->edited.items[i]);
    json_out_list_end(&out);
    json_out_list(&out, "launches");
    for (size_t i = 0; i < outcomes->listed_count; i++)
        add_outcome(&out, outcomes->listed[i]);
    json_out_list_end(&out);
    add_timings(&out, outcomes);
    json_out_object_end(&out);
    say_json(&out);
}

static uint64_t count_up_to(const struct outcomes *outcomes, enum verdict last)
{
    uint64_t count = 0;

    for (size_t i = 0; i <= last; i++)
        count += outcomes->counts[i];
    return count;
}

static const char *error_of(const struct summary *summary)
{
    if (summary->fatal)
        return summary->fatal;
    if (summary->unexamined.is_cut_short)
        return "the capture was cut short by its size limit or a full disk, so the rest is "
               "unknown. Try --launches sample, or a larger --size-limit";
    if (count_up_to(&summary->outcomes, VERDICT_RUNS))
        return NULL;
    if (count_up_to(&summary->outcomes, VERDICT_NOT_CAPTURED))
        return "no launch could be compared";
    return "no launch was captured";
}

int summary_print(struct summary *summary, bool as_json)
{
    summary->outcomes.counts[VERDICT_NOT_CAPTURED] +=
        summary->unexamined.no_room + summary->unexamined.in_command_buffers;

    const char *error = error_of(summary);
    const bool is_ok = !error && !count_up_to(&summary->outcomes, VERDICT_FAILS);

    outcomes_rank(&summary->outcomes);
    for (size_t i = 0; i < summary->edited.count; i++)
        complain(0, "%s has been edited, and was built as it now is", summary->edited.items[i]);
    if (as_json)
        print_json(summary, error, is_ok);
    else
        print_text(summary);
    (void)fflush(stdout);
    if (error && !as_json)
        complain(0, "%s", error);
    if (is_ok)
        return 0;
    return EXIT_PROBLEMS;
}
