#include "registration_files.h"

#include "os_file.h"
#include "os_path.h"
#include "plan.h"
#include "pool_array.h"
#include "textfile.h"
#include "trial.h"

static struct registered registered;

static const char *copy_of(const char *text)
{
    if (!text)
        return NULL;
    return format("%s", text);
}

static void keep_report(const struct report *record)
{
    if (record->level > REPORT_WARN && record->kind != REPORT_FILE_MISNAMED)
        return;
    *POOL_APPEND(registered.reports, registered.report_count) =
        (struct report){record->kind, record->level, copy_of(record->where), copy_of(record->what),
                        copy_of(record->cause)};
}

const struct registered *registration_files_read(void)
{
    struct settings *settings = &registered.settings;

    report_listen(REPORT_DEBUG, keep_report);
    settings_read(settings);
    settings_report(settings);
    plan_find_drivers(settings, &registered.drivers);
    plan_select_drivers(settings, &registered.drivers);
    plan_layers(settings, &registered.layers);
    report_listen(REPORT_ALWAYS, NULL);
    plan_find_drivers(settings, &registered.all);
    plan_find_drivers(&(struct settings){0}, &registered.by_default);
    if (settings->of[SETTING_PROBE_TIMEOUT].number)
        trial_set_limit((unsigned)settings->of[SETTING_PROBE_TIMEOUT].number);
    return &registered;
}

bool registration_files_name_a_library(const char *path)
{
    struct textfile file;
    struct cause cause;

    if (!textfile_open(&file, path, &cause))
        return false;

    const char *line = textfile_next(&file);
    bool answer = line && list_matches("*.so, *.so.*, *.dll", line) && !textfile_next(&file);
    textfile_close(&file);
    return answer;
}

bool registration_files_exist(const char *path)
{
    return os_file_kind(path) != OS_FILE_MISSING;
}

bool registration_files_is_folder(const char *path)
{
    return os_file_kind(must(os_path_expand(path))) == OS_FILE_FOLDER;
}
