#include "trial.h"

#include "common/console.h"
#include "common/system.h"
#include "os_file.h"
#include "pool_array.h"
#include "probe/follow.h"

enum {
    MOST_SAID = 6,
    LONGEST_SAID = 300,
    MOST_REPORTS = 256,
};

static unsigned limit_ms = PROBE_DEFAULT_TIMEOUT_MS;
static const char *own_program;

struct progress {
    struct trial trial;
    const struct candidate *libraries;
    size_t count, index;
    const char *name, *stage;
};

void trial_set_limit(unsigned milliseconds)
{
    limit_ms = milliseconds;
}

/* The kernel's link works even where the file cannot be reached by its name. */
void trial_find_own_program(void)
{
    if (os_file_kind("/proc/self/exe") == OS_FILE_REGULAR)
        own_program = "/proc/self/exe";
}

static const char *copy_of(const char *field)
{
    return format("%s", field);
}

static const char *copy_unless_empty(const char *field)
{
    if (!*field)
        return NULL;
    return copy_of(field);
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

static void take_report(struct progress *progress, const struct probe_message *message)
{
    struct trial *trial = &progress->trial;
    size_t library = strtoul(message->fields[2], NULL, 10);
    bool is_of_one = progress->count == 1 || *message->fields[2];

    if (progress->count == 1)
        library = 0;
    if (!is_of_one || library >= progress->count || trial->report_count == MOST_REPORTS)
        return;
    *POOL_APPEND(trial->reports, trial->report_count) = (struct trial_report){
        .record = {(enum report_kind)message->number, REPORT_WARN,
                   progress->libraries[library].source, copy_of(message->fields[0]),
                   copy_of(message->fields[1])},
        .library = library,
    };
}

static void take_miss(struct trial *trial, const struct probe_message *message)
{
    struct miss miss = {
        .kind = (enum miss_kind)message->number,
        .name = copy_of(message->fields[0]),
        .why = copy_of(message->fields[1]),
        .error = (int)strtol(message->fields[2], NULL, 10),
    };

    if (message->number >= MISS_KINDS)
        return;
    miss.barrier = barrier_find(0, miss.name, miss.error, miss.kind == MISS_CREATE);
    *POOL_APPEND(trial->misses.items, trial->misses.count) = miss;
}

static void take_platform(struct trial *trial, const char *const *fields)
{
    *POOL_APPEND(trial->platforms, trial->platform_count) = (struct trial_platform){
        .name = copy_of(fields[0]),
        .version = copy_of(fields[1]),
        .missing_functions = strings_split(copy_unless_empty(fields[2]), " "),
    };
}

static void take_device(struct progress *progress, const char *const *fields)
{
    struct trial *trial = &progress->trial;

    *POOL_APPEND(trial->devices, trial->device_count) = (struct trial_device){
        .platform = trial->platform_count - 1,
        .library = progress->index,
        .name = copy_of(fields[0]),
        .type = copy_of(fields[1]),
        .identity = copy_unless_empty(fields[2]),
    };
}

static void take_of_last_device(struct trial *trial, const struct probe_message *message)
{
    if (!trial->device_count)
        return;

    struct trial_device *device = &trial->devices[trial->device_count - 1];
    if (message->kind == PROBE_DETAILS) {
        device->vendor_id = message->number;
        device->driver_version = copy_of(message->fields[0]);
    } else {
        device->kernel = copy_of(message->fields[0]);
        device->works = message->number;
    }
}

static void take_message(void *context, const struct probe_message *message)
{
    struct progress *progress = context;
    struct trial *trial = &progress->trial;

    switch (message->kind) {
    case PROBE_STAGE:
        progress->index = message->number;
        progress->stage = copy_of(message->fields[0]);
        show_progress(format("%s: %s", progress->name, progress->stage));
        break;
    case PROBE_LOADED:
        trial->has_loaded = true;
        trial->path = copy_unless_empty(message->fields[0]);
        trial->load_ms = message->number;
        break;
    case PROBE_SAID:
        take_said(trial, message->fields[0]);
        break;
    case PROBE_REPORT:
        take_report(progress, message);
        break;
    case PROBE_PLATFORM:
        take_platform(trial, message->fields);
        break;
    case PROBE_DEVICE:
        take_device(progress, message->fields);
        break;
    case PROBE_DETAILS:
    case PROBE_KERNEL:
        take_of_last_device(trial, message);
        break;
    case PROBE_MISS:
        take_miss(trial, message);
        break;
    default:
        break;
    }
}

static struct strings command_for(const char *mode, const struct candidate *libraries, size_t count)
{
    struct strings argv = {0};

    if (!own_program)
        own_program = system_own_path();
    strings_add(&argv, own_program);
    strings_add(&argv, "examine");
    strings_add(&argv, mode);
    for (size_t i = 0; i < count; i++) {
        strings_add(&argv, probe_traits(&libraries[i]));
        strings_add(&argv, libraries[i].library);
    }
    strings_add(&argv, NULL);
    return argv;
}

struct trial trial_run(const char *mode, const struct candidate *libraries, size_t count)
{
    struct progress progress = {
        .libraries = libraries, .count = count, .name = libraries->name, .stage = "starting"};
    struct cause how;

    if (count > 1)
        progress.name = "all drivers";

    enum probe_outcome outcome = probe_follow(command_for(mode, libraries, count).items, limit_ms,
                                              take_message, &progress, &how);
    show_progress("");
    if (outcome == PROBE_UNSTARTED)
        exit(complain(EXIT_PROBLEMS, "cannot start a child process: %s", how.text));
    if (outcome == PROBE_STARVED)
        exit(complain(EXIT_PROBLEMS, "cannot try %s in a child process: %s", progress.name,
                      how.text));
    progress.trial.timed_out = outcome == PROBE_TIMED_OUT;
    if (outcome != PROBE_DONE)
        progress.trial.failure = format("%s while %s", how.text, progress.stage);
    return progress.trial;
}

const struct report *trial_report(const struct trial *trial, enum report_kind kind)
{
    for (size_t i = 0; i < trial->report_count; i++) {
        if (trial->reports[i].record.kind == kind)
            return &trial->reports[i].record;
    }
    return NULL;
}

bool trial_report_sets_aside(enum report_kind kind)
{
    return kind == REPORT_LONE_SKIPPED || kind == REPORT_BESIDE_LONE ||
           kind == REPORT_SECOND_COPY || kind == REPORT_PLATFORM_DUPLICATE ||
           kind == REPORT_LIBRARY_DUPLICATE;
}

bool trial_report_refuses(enum report_kind kind)
{
    return !trial_report_sets_aside(kind) && kind != REPORT_ISOLATED &&
           kind != REPORT_NOT_ISOLATED && kind != REPORT_SIGNALS_CHANGED &&
           kind != REPORT_NO_PLATFORMS && kind != REPORT_VERSION_UNREADABLE;
}

bool trial_was_refused(const struct trial *trial)
{
    for (size_t i = 0; i < trial->report_count; i++) {
        if (trial_report_refuses(trial->reports[i].record.kind))
            return true;
    }
    return false;
}

size_t trial_working_devices(const struct trial *trial)
{
    size_t count = 0;

    for (size_t i = 0; i < trial->device_count; i++)
        count += trial->devices[i].works;
    return count;
}

bool trial_has_gpu(const struct trial *trial)
{
    for (size_t i = 0; i < trial->device_count; i++) {
        if (strcmp(trial->devices[i].type, "gpu") == 0)
            return true;
    }
    return false;
}

bool trial_is_good(const struct trial *trial)
{
    return !trial->failure && !trial_was_refused(trial) && trial->device_count &&
           trial_working_devices(trial) == trial->device_count;
}
