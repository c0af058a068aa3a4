#include "sink.h"

#include "heap.h"
#include "os_path.h"
#include "os_process.h"
#include "report.h"

#include <stdlib.h>

static char *expand_path(const char *setting)
{
    const size_t most_digits = 10;
    char *pattern = os_path_expand(setting);
    size_t room = pattern ? strlen(pattern) * most_digits : 0;
    struct text path = {pattern ? heap_zeroed(room + 1, 1) : NULL, 0, room};

    for (const char *at = pattern; path.data && *at; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            text_add_format(&path, "%lu", (unsigned long)os_process_id());
            at++;
        } else {
            text_add_char(&path, *at);
        }
    }
    free(pattern);
    return path.data;
}

static void fail(struct sink *sink, const char *path, const char *cause)
{
    if (!atomic_exchange(&sink->failed, true) && path)
        report(REPORT_OUTPUT_FAILED, NULL, path, cause);
}

void sink_fail(struct sink *sink, const char *cause)
{
    fail(sink, sink->path, cause);
}

/* Nothing is said of a failure: the doctor notices it, and the program's stderr stays its own. */
static bool open_pipe(struct sink *sink, char *text)
{
    struct os_pipe pipe;

    pipe.number = strtoul(strchr(text, ':') + 1, &text, 10);
    pipe.identity = strtoul(strchr(text, ':') + 1, &text, 10);
    pipe.owner = strtoul(strchr(text, ':') + 1, NULL, 10);
    sink->output = os_output_inherit(&pipe);
    sink->failed = !sink->output;
    return !sink->failed;
}

bool sink_open(struct sink *sink, const struct setting *setting, const char *folder)
{
    struct cause cause = {"memory ran short"};

    if (setting->number == SETTING_OUTPUT_PIPE)
        return open_pipe(sink, setting->text);
    if (setting->number != SETTING_OUTPUT_FILE) {
        sink->output = os_output_stderr();
        return true;
    }
    sink->path = expand_path(setting->text);
    if (folder && sink->path && *sink->path != '/') {
        char *relative = sink->path;

        sink->path = text_join(folder, "/", relative);
        free(relative);
    }
    sink->output = sink->path ? os_output_open(sink->path, &cause) : NULL;
    if (!sink->output)
        fail(sink, sink->path ? sink->path : setting->text, cause.text);
    return sink->output != NULL;
}

void sink_write(struct sink *sink, const char *record, size_t size)
{
    struct cause cause;

    if (sink->output && !sink->failed && !os_output_write(sink->output, record, size, &cause))
        fail(sink, sink->path, cause.text);
}
