#include "print.h"

#include "common/console.h"
#include "launches/format/choice.h"

#include <stdio.h>

enum {
    MOST_GAPS = 10,
    LONGEST_SOURCE_LINE = 200,
};

static const char *counted(uint64_t count, const char *one, const char *many)
{
    if (count == 1)
        return format("1 %s", one);
    return format("%llu %s", (unsigned long long)count, many);
}

static const char *launches(uint64_t count)
{
    return counted(count, "launch", "launches");
}

static const char *argument_of(const struct finding *finding)
{
    if (*finding->name)
        return format("argument %zu (%s)", finding->argument, finding->name);
    return format("argument %zu", finding->argument);
}

static const char *deed_of(const struct check_entry *entry)
{
    static const char *const deeds[FINDING_KINDS] = {
        [FINDING_WRITES_OUTSIDE] = "writes outside",
        [FINDING_READS_OUTSIDE] = "reads outside",
        [FINDING_READS_UNSET] = "reads unset memory in",
        [FINDING_NOT_REPEATABLE] = "is not repeatable: the same inputs give other results in",
        [FINDING_NOT_FINITE] = "is the first to make a NaN or an infinity from finite inputs, in",
    };

    if (entry->finding.kind == FINDING_CRASHES)
        return "crashes, as after an access far outside a buffer";
    return format("%s %s", deeds[entry->finding.kind], argument_of(&entry->finding));
}

static const char *sizes_of(const size_t *sizes, unsigned dimensions)
{
    struct strings parts = {0};

    for (unsigned i = 0; i < dimensions; i++)
        strings_add(&parts, format("%zu", sizes[i]));
    return strings_join(&parts, " x ", SIZE_MAX);
}

static void print_work_sizes(const struct check_entry *entry)
{
    const char *local = "left to the driver", *offset = "";

    if (entry->has_local)
        local = sizes_of(entry->local, entry->dimensions);
    if (entry->has_offset)
        offset = format(", offset %s", sizes_of(entry->offset, entry->dimensions));
    say("  Work sizes: global %s, local %s%s.", sizes_of(entry->global, entry->dimensions), local,
        offset);
}

static const char *run_of(const char *noun, int64_t first, int64_t last)
{
    if (first == last)
        return format("%s %lld", noun, (long long)first);
    return format("%ss %lld to %lld", noun, (long long)first, (long long)last);
}

static const char *elements_of(const struct finding *finding, struct finding_span span)
{
    return run_of("element", finding_element_of(span.first, finding->element_size),
                  finding_element_of(span.last, finding->element_size));
}

static void print_elements(const struct check_entry *entry)
{
    static const char *const labels[] = {[FINDING_WRITES_OUTSIDE] = "Written",
                                         [FINDING_READS_OUTSIDE] = "Read",
                                         [FINDING_READS_UNSET] = "Read while unset"};
    const struct finding *finding = &entry->finding;
    struct strings spans = {0};
    const char *doubt = "";

    for (size_t i = 0; i < finding->span_count; i++) {
        const struct finding_span span = finding->spans[i];

        strings_add(&spans, format("%s (%s)", elements_of(finding, span),
                                   run_of("byte", span.first, span.last)));
    }
    if (finding->is_inexact)
        doubt = ", as far as the search went";
    say("  The buffer has %s, or %s of %s.", counted(entry->buffer_size, "byte", "bytes"),
        counted(entry->buffer_size / finding->element_size, "element", "elements"),
        counted(finding->element_size, "byte", "bytes"));
    say("  %s: %s%s.", labels[finding->kind], strings_join(&spans, " and ", SIZE_MAX), doubt);
}

static void print_source(const struct source_place *source)
{
    const char *file = "the program's source";

    if (source->file)
        file = source->file;
    if (source->line) {
        say("  Oclgrind sees it at line %lu of %s:", source->line, file);
        say("    %.*s", LONGEST_SOURCE_LINE, source->text);
    } else if (source->why_unknown) {
        say("  Oclgrind gave no source line: %s.", source->why_unknown);
    }
}

static void print_later(const struct check_entry *entry)
{
    if (entry->later)
        say("  Later launches of it like that: %llu.", (unsigned long long)entry->later);
}

static void print_heading(const char *prefix, const struct check_entry *entry)
{
    say("%s %llu, kernel %s, %s [%s].", prefix, (unsigned long long)entry->number, entry->kernel,
        deed_of(entry), finding_kind_name(entry->finding.kind));
}

static void print_finding(const struct check_entry *entry)
{
    static const char *const effects[EFFECTS] = {
        [EFFECT_CHANGES_RESULT] = "change the kernel's results",
        [EFFECT_CRASHES] = "make the kernel crash",
        [EFFECT_HANGS] = "keep the kernel from ending",
    };

    print_heading("Launch", entry);
    print_work_sizes(entry);
    if (entry->finding.kind == FINDING_CRASHES)
        say("  In rehearsal: %s.", entry->crash);
    else
        print_elements(entry);
    if (entry->finding.effect != EFFECT_NONE)
        say("  Other values there %s.", effects[entry->finding.effect]);
    print_source(&entry->source);
    print_later(entry);
    if (entry->reproducer)
        say("  The launch is kept in %s, for clshim check and clshim replay.", entry->reproducer);
}

static void print_note(const struct check_entry *entry)
{
    static const char *const causes[ATOMICS_ANSWERS] = {
        [ATOMICS_UNKNOWN] =
            "Its source is not at hand. Atomics would explain that; so would a race",
        [ATOMICS_NONE] = "It has no atomics, so look for a race, or unset local or private memory",
        [ATOMICS_USED] = "It has atomics, whose order may fairly vary",
    };
    const struct finding *finding = &entry->finding;

    print_heading("Note: launch", entry);
    if (finding->kind == FINDING_NOT_REPEATABLE)
        say("  %s.", causes[finding->atomics]);
    else
        say("  One is %s.", elements_of(finding, finding->spans[0]));
    print_later(entry);
}

static void print_gaps(const struct check_report *report)
{
    uint64_t rest = report->not_checked;

    for (size_t i = 0; i < report->gap_count && i < MOST_GAPS; i++) {
        const struct check_gap *gap = &report->gaps[i];
        const char *whose = "";

        if (gap->kernel && *gap->kernel)
            whose = format(" of %s", gap->kernel);
        say("  %s%s could not be checked: %s.", launches(gap->count), whose, gap->reason);
        rest -= gap->count;
    }
    if (rest)
        say("  %llu more could not be checked. --json lists them.", (unsigned long long)rest);
}

static void print_coverage(const struct check_report *report)
{
    uint64_t left_out = check_report_left_out(report);
    uint64_t all = report->checked + report->not_checked + report->not_sampled + left_out;
    const char *devices = "", *found = "no finding", *ignored = "";

    if (report->devices.count)
        devices = format(" on %s", strings_join(&report->devices, " and ", SIZE_MAX));
    if (report->findings.count)
        found = counted(report->findings.count, "finding", "findings");
    if (report->ignored.count)
        ignored = format(", and %zu ignored", report->ignored.count);
    if (report->checked)
        say("Checked %llu of %s%s: %s%s.", (unsigned long long)report->checked, launches(all),
            devices, found, ignored);
    else
        say("Checked 0 of %s.", launches(all));
    if (report->not_sampled)
        say("  Sampling passed over %llu. --launches 1- checks every launch.",
            (unsigned long long)report->not_sampled);
    if (report->past_shapes)
        say("  Of those, %llu had a new shape after their kernel's first %d.",
            (unsigned long long)report->past_shapes, CHOICE_MOST_SHAPES);
    if (left_out)
        say("  The choice of kernels and launches left out %llu.", (unsigned long long)left_out);
    print_gaps(report);
}

void check_print_text(const struct check_report *report)
{
    const struct strings blind = check_report_blind_spots(report);

    for (size_t i = 0; i < report->findings.count; i++)
        print_finding(&report->findings.items[i]);
    if (report->lacks_oclgrind)
        say("Install Oclgrind to get the source line of each finding.");
    for (size_t i = 0; i < report->notes.count; i++)
        print_note(&report->notes.items[i]);
    print_coverage(report);
    say("This method cannot see: %s.", strings_join(&blind, "; ", SIZE_MAX));
    (void)fflush(stdout);
    if (report->error)
        complain(0, "%s", report->error);
}
