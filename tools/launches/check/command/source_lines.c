#include "source_lines.h"

#include "common/files.h"
#include "common/system.h"
#include "launches/check/messages.h"
#include "launches/commands/follow.h"
#include "os_file.h"
#include "os_thread.h"

#include <stdlib.h>

enum {
    LIMIT_OF_ONE_S = 15,
    LIMIT_OF_ALL_S = 60, /* no simulation starts after that */
};

/* Oclgrind prints a fault like this:
 *
 *     Invalid write of size 4 at global memory address 0x2000000000fa0
 *         Kernel: scale
 *         ...
 *         At line 3 (column 10) of input.cl:
 *           y[i] *= 2;
 */
struct listener {
    enum finding_kind kind;
    struct source_place *source;
    const char *message; /* of the fault that is being printed, if it is of the wanted kind */
    const char *failure;
};

/* Packages do not register Oclgrind's driver, but put it near its program. NULL if it is not there.
 */
static const char *find_library(void)
{
    static const char *const places[] = {
        "lib*/oclgrind/liboclgrind-rt-icd.so",
        "lib*/liboclgrind-rt-icd.so",
        "lib/oclgrind-rt-icd.dll",
    };
    const char *program = system_find_program("oclgrind");

    for (size_t i = 0; program && i < COUNT_OF(places); i++) {
        const char *prefix = folder_of(folder_of(real_path(program)));
        struct strings paths = paths_matching(format("%s/%s", prefix, places[i]));

        if (paths.count)
            return paths.items[0];
    }
    return NULL;
}

static bool is_of_kind(const char *line, enum finding_kind kind)
{
    static const char *const patterns[] = {
        [FINDING_WRITES_OUTSIDE] = "Invalid write * global memory *",
        [FINDING_READS_OUTSIDE] =
            "Invalid read * global memory *, Invalid read * constant memory *",
        [FINDING_READS_UNSET] = "Uninitialized *, Controlflow depends on uninitialized *",
        [FINDING_CRASHES] = "Invalid read *, Invalid write *",
    };

    return list_matches(patterns[kind], line);
}

static void take_place(struct listener *listener, const char *rest)
{
    const char *file = strstr(rest, " of ");

    listener->source->line = strtoul(rest, NULL, 10);
    listener->source->message = listener->message;
    if (file && strcmp(file, " of input.cl:") != 0 && text_ends_with(file, ":"))
        listener->source->file = format("%.*s", (int)strlen(file) - 5, file + 4);
}

static void take_line(struct listener *listener, const char *line)
{
    static const char place[] = "\tAt line ";
    struct source_place *source = listener->source;

    if (source->line) {
        if (!source->text)
            source->text = format("%s", line + strspn(line, "\t "));
    } else if (*line != '\t') {
        listener->message = NULL;
        if (is_of_kind(line, listener->kind))
            listener->message = format("%s", line);
    } else if (listener->message && text_starts_with(line, place)) {
        take_place(listener, line + strlen(place));
    }
}

static void take(void *context, const struct probe_message *message)
{
    struct listener *listener = context;

    if (message->kind == PROBE_SAID)
        take_line(listener, message->fields[0]);
    if (message->kind == MESSAGE_RESULT && message->number != RESULT_CHECKED)
        listener->failure = format("%s", message->fields[0]);
}

static void take_death(void *context, bool has_hung, const char *words)
{
    struct listener *listener = context;

    (void)has_hung;
    listener->failure = format("it %s", words);
}

/* Returns false if Oclgrind cannot be started at all. */
static bool simulate(const struct archive *archive, const char *library, struct check_entry *entry,
                     bool is_quick)
{
    const struct check_settings settings = {.task = TASK_SIMULATE,
                                            .takes_any_device = true,
                                            .kind = entry->finding.kind,
                                            .argument = entry->finding.argument,
                                            .is_quick = is_quick};
    struct listener listener = {.kind = settings.kind, .source = &entry->source};
    struct follow_plan plan = {
        .command = "rehearse",
        .activity = "asking Oclgrind about launch",
        .archive = archive,
        .place.limit_ms = LIMIT_OF_ONE_S * 1000,
        .settings = &settings,
        .settings_size = sizeof settings,
        .take = take,
        .take_death = take_death,
        .context = &listener,
    };

    if (library)
        strings_add(&plan.words, library);

    const char *fault = follow_worker(&plan, entry->place, entry->place);
    if (entry->source.line && !entry->source.text)
        entry->source.text = "";
    entry->source.why_unknown = listener.failure;
    if (fault && library)
        entry->source.why_unknown = fault;
    return !fault;
}

/* Most overruns are in the first or the last work-group, and running only those takes no time. */
static bool find_line(const struct archive *archive, const char *library, struct check_entry *entry)
{
    struct source_place *source = &entry->source;

    if (!simulate(archive, library, entry, true))
        return false;
    if (!source->line && !source->why_unknown)
        simulate(archive, library, entry, false);
    if (!source->line && !source->why_unknown)
        source->why_unknown = "it saw no such fault";
    return true;
}

void source_lines_find(const struct archive *archive, struct check_report *report)
{
    const uint64_t end_ns = os_clock_ns() + LIMIT_OF_ALL_S * UINT64_C(1000000000);
    const char *library = find_library();

    for (size_t i = 0; i < report->findings.count && !report->lacks_oclgrind; i++) {
        struct check_entry *entry = &report->findings.items[i];

        if (os_clock_ns() > end_ns)
            entry->source.why_unknown = "earlier findings used up its time";
        else if (!find_line(archive, library, entry) && !library)
            report->lacks_oclgrind = true;
    }
}
