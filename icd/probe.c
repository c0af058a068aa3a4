#include "probe.h"

#include "report.h"
#include "verdicts.h"

#include <stdlib.h>

#define HELPER "clshim-probe" PLATFORM_PROGRAM_SUFFIX

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    FIXED_ARGUMENTS = 2,
};

struct probe {
    const struct candidates *list;
    struct verdict *verdicts;
    const char **argv;
    unsigned timeout_ms;
};

struct progress {
    enum probe_step step;
    size_t driver;
    uint64_t since_ns;
    char line[48];
    size_t length;
};

/* Beside the library's real file or, as installed on POSIX, in a folder of its own there. */
static char *find_helper(const char *library)
{
    char *folder = platform_path_resolve(library), *path;

    if (!folder)
        return NULL;
    folder[text_file_name(folder) - folder] = '\0';
    path = text_join(folder, "", HELPER);
    if (path && platform_file_kind(path) == PLATFORM_FILE_MISSING) {
        free(path);
        path = text_join(folder, "clshim/", HELPER);
    }
    free(folder);
    return path;
}

static void take_byte(struct progress *progress, char byte)
{
    const size_t mark = strlen(PROBE_MARK);

    if (byte != '\n') {
        if (progress->length < sizeof progress->line - 1)
            progress->line[progress->length++] = byte;
        return;
    }
    progress->line[progress->length] = '\0';
    if (progress->length > mark && text_starts_with(progress->line, PROBE_MARK)) {
        progress->step = (enum probe_step)progress->line[mark];
        progress->driver = strtoul(progress->line + mark + 1, NULL, 10);
        progress->since_ns = platform_clock_ns();
    }
    progress->length = 0;
}

/* Returns false if a step ran out of time. The helper's own start is not the driver's time. */
static bool follow(struct platform_child *child, struct progress *progress, unsigned timeout_ms)
{
    while (progress->step != PROBE_FINISHED) {
        unsigned limit =
            progress->step || timeout_ms > DEFAULT_TIMEOUT_MS ? timeout_ms : DEFAULT_TIMEOUT_MS;
        uint64_t spent = (platform_clock_ns() - progress->since_ns) / 1000000;
        char data[512];
        long count = spent < limit
                         ? platform_child_read(child, data, sizeof data, limit - (unsigned)spent)
                         : -1;

        if (count <= 0)
            return count == 0;
        for (long i = 0; i < count; i++)
            take_byte(progress, data[i]);
    }
    return true;
}

/* The `index`th of those that have not failed yet. */
static struct verdict *verdict_for(const struct probe *probe, size_t index)
{
    for (size_t i = 0; i < probe->list->count; i++) {
        if (!*probe->verdicts[i].failure && index-- == 0)
            return &probe->verdicts[i];
    }
    return NULL;
}

static void condemn(struct verdict *verdict, const struct progress *progress, const char *how,
                    unsigned timeout_ms)
{
    struct text text = TEXT_IN(verdict->failure);

    if (!verdict->timed_out)
        text_add(&text, how);
    else if (timeout_ms % 1000)
        text_add_format(&text, "took over %u ms", timeout_ms);
    else
        text_add_format(&text, "took over %u s", timeout_ms / 1000);
    text_add(&text,
             progress->step == PROBE_LOADING ? " while loading" : " while listing its devices");
    text_string(&text);
}

/* One run of the helper, on the drivers that have not failed yet. */
static enum probe_step run_once(const struct probe *probe)
{
    struct progress progress = {.since_ns = platform_clock_ns()};
    struct platform_cause cause;
    size_t count = FIXED_ARGUMENTS;

    for (size_t i = 0; i < probe->list->count; i++) {
        if (!*probe->verdicts[i].failure)
            probe->argv[count++] = probe->list->items[i].library;
    }
    probe->argv[count] = NULL;
    if (count == FIXED_ARGUMENTS)
        return PROBE_FINISHED;

    struct platform_child *child = platform_child_start(probe->argv, &cause);
    bool in_time = child && follow(child, &progress, probe->timeout_ms);
    if (child)
        platform_child_finish(child, &cause);
    if (progress.step == PROBE_FINISHED)
        return PROBE_FINISHED;

    struct verdict *verdict = progress.step ? verdict_for(probe, progress.driver) : NULL;
    if (!verdict) {
        report(REPORT_PROBE_IMPOSSIBLE, NULL, probe->argv[0], cause.text);
        return PROBE_NOT_STARTED;
    }
    verdict->timed_out = !in_time;
    condemn(verdict, &progress, cause.text, probe->timeout_ms);
    return progress.step;
}

static bool run_until_clean(const struct candidates *list, struct verdict *verdicts,
                            unsigned timeout_ms)
{
    struct platform_image self;
    char *library =
        platform_image_at((const void *)probe_drivers, &self) ? platform_image_path(&self) : NULL;
    char *helper = library ? find_helper(library) : NULL;
    const char **argv = calloc(FIXED_ARGUMENTS + list->count + 1, sizeof *argv);
    enum probe_step step = PROBE_NOT_STARTED;

    if (helper && argv) {
        argv[0] = helper;
        argv[1] = library;
        report(REPORT_PROBING, NULL, helper, NULL);
        do
            step = run_once(&(struct probe){list, verdicts, argv, timeout_ms});
        while (step != PROBE_FINISHED && step != PROBE_NOT_STARTED);
    } else {
        report(REPORT_PROBE_IMPOSSIBLE, NULL, HELPER, "its folder could not be worked out");
    }
    free(argv);
    free(helper);
    free(library);
    return step == PROBE_FINISHED;
}

void probe_drivers(struct candidates *list, unsigned timeout_ms)
{
    size_t count = list->count;
    struct verdicts_cache cache;

    if (!count)
        return;

    struct verdict *verdicts = calloc(count, sizeof *verdicts);
    if (!verdicts) {
        report(REPORT_PROBE_IMPOSSIBLE, NULL, HELPER, "memory ran short");
        return;
    }
    timeout_ms = timeout_ms ? timeout_ms : DEFAULT_TIMEOUT_MS;
    verdicts_locate(&cache, list, timeout_ms);
    if (!verdicts_load(&cache, verdicts, count) && run_until_clean(list, verdicts, timeout_ms))
        verdicts_save(&cache, verdicts, count);
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (!*verdicts[i].failure) {
            kept++;
            continue;
        }
        report(REPORT_PROBE_FAILED, list->items[kept].source, list->items[kept].library,
               verdicts[i].failure);
        candidates_remove(list, kept);
    }
    free(cache.path);
    free(verdicts);
}
