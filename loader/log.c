#include "log.h"

#include "report.h"
#include "sink.h"

#include <stdlib.h>

static struct sink log_sink, stderr_sink;

static void print(const struct report *record)
{
    struct platform_errors errors = platform_errors_save();
    char line[8192];
    struct text text = TEXT_IN(line);

    text_add(&text, record->level == REPORT_WARN ? "clshim: warning: " : "clshim: ");
    report_describe(record, &text);
    text_end_line(&text);
    if (record->level == REPORT_ALWAYS)
        sink_write(&stderr_sink, line, text.length);
    if (record->level != REPORT_ALWAYS || log_sink.path)
        sink_write(&log_sink, line, text.length);
    platform_errors_restore(errors);
}

static void report_shortage(void)
{
    report(REPORT_MEMORY_SHORT, NULL, NULL, NULL);
}

void log_start(const struct settings *settings)
{
    enum report_level level = (enum report_level)settings->of[SETTING_LOG].number;
    struct platform_image self;

    sink_open(&stderr_sink, &(struct setting){.number = SETTING_OUTPUT_STDERR});
    report_listen(level, print);
    if (level == REPORT_ALWAYS)
        return;
    sink_open(&log_sink, &settings->of[SETTING_LOG_FILE]);
    heap_watch(report_shortage);

    char *path =
        platform_image_at((const void *)log_start, &self) ? platform_image_path(&self) : NULL;
    report(REPORT_VERSION, NULL, CLSHIM_VERSION, path);
    free(path);
}
