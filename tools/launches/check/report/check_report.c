#include "check_report.h"

#include "array.h"
#include "common/pool.h"
#include "launches/format/choice.h"

/* What follows the kind's name in a value of --ignore, or NULL if it is for another kind. */
static const char *after_kind(const char *value, enum finding_kind kind)
{
    const char *name = finding_kind_name(kind);

    if (strcspn(value, ":") != strlen(name) || !text_starts_with(value, name))
        return NULL;
    return value + strlen(name);
}

bool check_report_takes_ignore(const char *value)
{
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        const char *rest = after_kind(value, kind);

        if (rest)
            return strcmp(rest, ":") != 0;
    }
    return false;
}

static bool is_accepted(const struct check_report *report, enum finding_kind kind,
                        const char *kernel)
{
    for (size_t i = 0; i < report->accepted.count; i++) {
        const char *rest = after_kind(report->accepted.items[i], kind);

        if (rest && (!*rest || choice_has_name(rest + 1, kernel)))
            return true;
    }
    return false;
}

static struct check_entries *list_for(struct check_report *report, enum finding_kind kind,
                                      const char *kernel)
{
    if (is_accepted(report, kind, kernel))
        return &report->ignored;
    if (finding_is_note(kind))
        return &report->notes;
    return &report->findings;
}

static bool is_like(const struct check_entry *entry, const struct finding *finding,
                    const char *kernel)
{
    if (entry->finding.kind != finding->kind || strcmp(entry->kernel, kernel) != 0)
        return false;
    return finding_is_note(finding->kind) || entry->finding.argument == finding->argument;
}

static struct check_entry entry_for(const struct launch *launch, const struct finding *finding)
{
    struct check_entry entry = {
        .finding = *finding,
        .kernel = format("%s", launch->kernel),
        .number = launch->number,
        .dimensions = launch->dimensions,
        .has_local = launch->has_local,
        .has_offset = launch->has_offset,
    };

    memcpy(entry.global, launch->global, sizeof entry.global);
    memcpy(entry.local, launch->local, sizeof entry.local);
    memcpy(entry.offset, launch->offset, sizeof entry.offset);
    if (finding->argument < launch->argument_count)
        entry.buffer_size = launch->arguments[finding->argument].size;
    return entry;
}

/* Once a NaN is about, those that follow may well come from it. */
static bool has_non_finite_note(const struct check_report *report)
{
    for (size_t i = 0; i < report->notes.count; i++) {
        if (report->notes.items[i].finding.kind == FINDING_NOT_FINITE)
            return true;
    }
    return false;
}

struct check_entry *check_report_add(struct check_report *report, const struct launch *launch,
                                     const struct finding *finding)
{
    struct check_entries *list = list_for(report, finding->kind, launch->kernel);

    for (size_t i = 0; i < list->count; i++) {
        if (is_like(&list->items[i], finding, launch->kernel)) {
            list->items[i].later++;
            return NULL;
        }
    }
    if (finding->kind == FINDING_NOT_FINITE && has_non_finite_note(report))
        return NULL;
    list->items = must(array_grow(list->items, list->count, sizeof *list->items));
    list->items[list->count] = entry_for(launch, finding);
    return &list->items[list->count++];
}

void check_report_add_gap(struct check_report *report, struct check_gap gap)
{
    if (!gap.count)
        return;
    report->not_checked += gap.count;
    for (size_t i = 0; i < report->gap_count && gap.kernel; i++) {
        struct check_gap *old = &report->gaps[i];

        if (old->kernel && strcmp(old->kernel, gap.kernel) == 0 &&
            strcmp(old->reason, gap.reason) == 0) {
            old->count += gap.count;
            return;
        }
    }
    if (gap.kernel)
        gap.kernel = format("%s", gap.kernel);
    gap.reason = format("%s", gap.reason);
    report->gaps = must(array_grow(report->gaps, report->gap_count, sizeof gap));
    report->gaps[report->gap_count++] = gap;
}

uint64_t check_report_left_out(const struct check_report *report)
{
    uint64_t counted = report->checked + report->not_checked + report->not_sampled;

    if (report->seen < counted)
        return 0;
    return report->seen - counted;
}

struct strings check_report_blind_spots(const struct check_report *report)
{
    struct strings spots = {0};

    strings_add(&spots, "local and private memory");
    strings_add(&spots, "races");
    strings_add(&spots, "reads whose value is dropped");
    strings_add(&spots, "the edges and unset pixels of images");
    if (report->is_old_capture)
        strings_add(&spots, "any unset memory, which so old a capture does not record");
    return spots;
}

bool check_report_is_ok(const struct check_report *report)
{
    return !report->error && !report->findings.count;
}
