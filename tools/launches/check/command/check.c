#include "check.h"

#include "common/console.h"
#include "common/scratch.h"
#include "launches/check/report/print.h"
#include "launches/commands/record.h"
#include "launches/commands/replays.h"
#include "launches/commands/selection.h"
#include "launches/format/choice.h"
#include "rehearsals.h"
#include "reproducers.h"
#include "source_lines.h"

/* Returns 0, or the status for wrong usage. */
static int read_request(struct request *request, char **args)
{
    int status = request_read(request, REQUEST_CHECK, args);

    if (status)
        return status;
    for (size_t i = 0; i < request->ignored.count; i++) {
        if (!check_report_takes_ignore(request->ignored.items[i]))
            return usage_error("--ignore takes KIND or KIND:KERNEL, where KIND is writes_outside, "
                               "reads_outside, reads_unset, crashes, not_repeatable or not_finite");
    }
    if (request->operands && !request->launches)
        request->launches = CHOICE_SAMPLE;
    return replays_refuse_existing(request->output);
}

/* A reproducer has no counts either, but its launch names its driver. */
static bool is_old_capture(const struct archive *archive)
{
    struct launch launch = {0};
    bool is_old = archive->count && !store_has(archive->folder, STORE_COUNTS) &&
                  !archive_read(archive, 1, &launch) && !launch.driver;

    launch_free(&launch);
    return is_old;
}

/* The launches that the archive does not list. */
static void count_absent(const struct archive *archive, const struct unexamined *absent,
                         struct check_report *report)
{
    const struct check_gap gaps[] = {
        {NULL, "there was no room under --size-limit, or on the disk", absent->no_room},
        {NULL, "a capture cannot reach into a command buffer", absent->in_command_buffers},
        {NULL, "the folder no longer has that file", absent->deleted},
    };
    uint64_t counts[STORE_COUNT_KINDS];

    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        check_report_add_gap(report, gaps[i]);
    store_read_counts(archive->folder, counts);
    report->seen = counts[STORE_SEEN] + counts[STORE_IN_COMMAND_BUFFERS];
    report->not_sampled = absent->not_sampled;
    if (absent->not_sampled)
        report->past_shapes = counts[STORE_PAST_SHAPES];
}

/* Only a capture that was made just now lists all that was chosen. */
static void count_lost(const struct archive *archive, const struct unexamined *absent,
                       struct check_report *report)
{
    uint64_t counts[STORE_COUNT_KINDS];
    uint64_t explained = archive->count + absent->no_room + absent->deleted;
    struct check_gap gap = {NULL, "its process ended before its inputs were saved", 0};

    store_read_counts(archive->folder, counts);
    if (counts[STORE_CHOSEN] > explained)
        gap.count = counts[STORE_CHOSEN] - explained;
    check_report_add_gap(report, gap);
}

static const char *check_archive(const struct request *request, const struct archive *archive,
                                 const struct unexamined *absent, struct check_report *report)
{
    const char *fault = rehearsals_run(archive, request->place, report);
    uint64_t unreached = archive->count - report->checked - report->not_checked;
    bool is_reproducer =
        !request->operands && archive->count == 1 && !store_has(archive->folder, STORE_COUNTS);

    check_report_add_gap(report, (struct check_gap){NULL, "the check ended early", unreached});
    count_absent(archive, absent, report);
    if (request->operands)
        count_lost(archive, absent, report);
    report->is_old_capture = is_old_capture(archive);
    if (report->findings.count && (request->output || !is_reproducer))
        reproducers_keep(archive, archive_name_to_keep(request->output), &report->findings);
    source_lines_find(archive, report);
    if (fault || report->checked)
        return fault;
    if (report->not_checked)
        return "no launch could be checked";
    if (report->seen)
        return "no launch was chosen, so nothing was checked";
    return "no launch of a kernel was seen, so nothing was checked";
}

/* This and the next return false if there is no capture to report on. */
static bool check_folder(const struct request *request, const char *folder,
                         struct check_report *report)
{
    struct unexamined absent;
    struct archive archive;
    const char *fault = selection_open(request, folder, &archive, &absent);

    if (fault) {
        report->error = format("cannot check %s: %s", folder, fault);
        return false;
    }
    report->error = check_archive(request, &archive, &absent, report);
    return true;
}

static bool check_program(const struct request *request, struct check_report *report)
{
    const char *folder = format("%s/capture", scratch_folder());
    struct ending ending = {0};

    report->error = record_program(request, folder, &ending);
    if (report->error || !check_folder(request, folder, report))
        return false;
    if (ending.status && report->error)
        report->error = format("the program %s; %s", ending.words, report->error);
    else if (ending.status)
        report->error = format("the program %s", ending.words);
    return true;
}

int command_check(char **args)
{
    static struct check_report report;
    struct request request;
    int status = read_request(&request, args);
    bool has_capture;

    if (status)
        return status;
    report.accepted = request.ignored;
    if (request.operands)
        has_capture = check_program(&request, &report);
    else
        has_capture = check_folder(&request, request.folders.items[0], &report);
    if (request.as_json)
        check_print_json(&report);
    else if (has_capture)
        check_print_text(&report);
    else
        complain(0, "%s", report.error);
    if (!check_report_is_ok(&report))
        return EXIT_PROBLEMS;
    return 0;
}
