#include "run_monitor.h"

#include "channel.h"
#include "common/pool.h"
#include "common/system.h"
#include "os_thread.h"
#include "variables.h"

#include <stdlib.h>

enum {
    TICK_MS = 20,
    LONGEST_RECORD = 64 * 1024,
    MOST_READS_AT_END = 64, /* a process that the program left behind may write on */
};

struct reader {
    struct run *run;
    char line[LONGEST_RECORD];
    size_t length;
    uint64_t news_ns; /* when the log or the trace last spoke */
};

static void take_line(struct reader *reader)
{
    static struct json document;
    struct json_value record = json_parse(&document, reader->line, reader->length);

    reader->length = 0;
    if (!record.document)
        return;
    if (!json_member(record, "watch").document)
        reader->news_ns = os_clock_ns();
    run_record_take(reader->run, record);
}

/* False if nothing came. */
static bool read_some(struct reader *reader, unsigned milliseconds)
{
    static char data[LONGEST_RECORD];
    size_t size = channel_read(data, sizeof data, milliseconds);

    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n')
            take_line(reader);
        else if (reader->length < sizeof reader->line)
            reader->line[reader->length++] = data[i];
    }
    return size > 0;
}

static struct strings command_for(const struct run_request *request)
{
    struct strings command = {0};

    strings_add(&command, system_own_path());
    if (request->watches) {
        strings_add(&command, "examine");
        strings_add(&command, "program");
        strings_add(&command, format("%lu", channel_open()));
    } else {
        strings_add(&command, "run");
    }
    strings_add(&command, "--");
    for (char **word = request->argv; *word; word++)
        strings_add(&command, *word);
    strings_add(&command, NULL);
    return command;
}

static struct child *start(const struct run_request *request)
{
    const struct change changes[] = {
        variables_setting("CLSHIM_LOG", "info"),
        variables_setting("CLSHIM_LOG_FORMAT", "json"),
        variables_setting("CLSHIM_LOG_FILE", channel_setting()),
        variables_setting("CLSHIM_TRACE", channel_setting()),
        variables_setting("CLSHIM_TRACE_FORMAT", "json"),
        variables_setting("CLSHIM_TRACE_FILTER", "*"),
        variables_setting("CLSHIM_TRACE_SIZE", NULL),
    };
    struct child_options options = {0};

    if (request->keeps_stdout)
        options.output = CHILD_OUTPUT_TO_STDERR;
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        variables_apply(&changes[i]);

    struct child *child = child_start(command_for(request).items, &options);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        variables_undo(&changes[i]);
    return child;
}

static bool is_stuck(const struct reader *reader, unsigned limit_ms)
{
    const struct run *run = reader->run;
    bool is_in_opencl = run->is_starting || run->calls.open_count;

    return is_in_opencl && (os_clock_ns() - reader->news_ns) / 1000000 >= limit_ms;
}

/* In a sandbox, the id that a process gives for itself may be a stranger's here. */
static void end_stuck(const struct run *run, const struct child *child)
{
    uint64_t pid = run->starting_pid;

    if (!run->is_starting)
        pid = run->calls.open[run->calls.open_count - 1].pid;
    if (process_descends_from((unsigned long)pid, child_id(child)))
        child_kill((uint32_t)pid);
    child_kill(child_id(child));
}

struct run *run_monitor_run(const struct run_request *request)
{
    struct run *run = must(calloc(1, sizeof *run));
    struct reader *reader = must(calloc(1, sizeof *reader));
    struct child *child = start(request);

    run->known = request->known;
    reader->run = run;
    while (!run->ending.is_over) {
        read_some(reader, TICK_MS);
        run->ending = child_wait(child, 0);
        if (!run->ending.is_over && !run->has_hung && is_stuck(reader, request->limit_ms)) {
            run->has_hung = true;
            end_stuck(run, child);
        }
    }
    for (int i = 0; i < MOST_READS_AT_END && read_some(reader, 0); i++)
        continue;
    return run;
}

bool run_monitor_can_run(const char *program)
{
    return system_find_program(program) != NULL;
}

bool run_monitor_saw_failure(const struct run *run)
{
    return run->has_hung || (run->ending.status && !run->ending.was_interrupted);
}
