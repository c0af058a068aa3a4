#include "registrations.h"

#include "common/files.h"
#include "common/remedies/remedy.h"
#include "doctor/evidence/installed_drivers.h"
#include "doctor/evidence/machine.h"
#include "os_path.h"

/* People rename a file to switch it off, and package managers leave old copies. */
static bool is_set_aside(const char *name)
{
    static const char *const marks[] = {"*~",       "*.bak*",    "*.old",  "*.orig",
                                        "*.off",    "*disable*", "*.save", ".*",
                                        "*.dpkg-*", "*.rpm*",    "README*"};

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_matches(marks[i], name))
            return true;
    }
    return false;
}

/* A folder of registrations may also hold libraries and notes, as a wheel's does. */
static void judge_misnamed(const struct report *record)
{
    const char *path = record->where, *name = os_path_name(path);
    const char *proper =
        format("%s/%.*s%s", folder_of(path), (int)strcspn(name, "."), name, record->cause);
    struct finding finding = findings_from_report(record);

    if (list_matches("*.so, *.so.*, *.dll", name) || registration_files_is_folder(path))
        return;
    finding.is_problem = false;
    finding.needs_no_action = true;
    if (!is_set_aside(name) && registration_files_name_a_library(path) &&
        !registration_files_exist(proper)) {
        finding.is_problem = !text_matches(format("*%s", record->cause), name);
        finding.needs_no_action = false;
        finding.remedy = "Rename it, since loaders pass it over";
        finding.command = remedy_move(path, proper);
    }
    findings_add(finding);
}

static void judge_report(const struct report *record)
{
    struct finding finding = findings_from_report(record);

    if (record->kind == REPORT_FILE_UNREADABLE || record->kind == REPORT_FILE_EMPTY) {
        finding.command = remedy_allow_reading(record->where);
        if (!finding.command)
            finding.command = remedy_move(record->where, format("%s.off", record->where));
    }
    finding.is_problem =
        record->kind != REPORT_PATTERN_STALE && record->kind != REPORT_SETTING_IGNORED;
    findings_add(finding);
}

void registrations_check_reports(const struct registered *registered)
{
    for (size_t i = 0; i < registered->report_count; i++) {
        if (registered->reports[i].kind == REPORT_FILE_MISNAMED)
            judge_misnamed(&registered->reports[i]);
        else
            judge_report(&registered->reports[i]);
    }
}

static bool has_library(const struct candidates *list, const char *library)
{
    for (size_t i = 0; i < list->count; i++) {
        if (os_paths_equal(os_path_name(list->items[i].library), os_path_name(library)))
            return true;
    }
    return false;
}

static void check_hidden(const struct situation *situation, const struct candidates *seen)
{
    const struct registered *registered = situation->registered;
    enum setting_id id = SETTING_VENDOR_PATH;
    struct strings names = {0}, folders = {0};

    if (registered->settings.of[SETTING_VENDORS].text)
        id = SETTING_VENDORS;
    for (size_t i = 0; registered->settings.of[id].text && i < registered->by_default.count; i++) {
        const struct candidate *driver = &registered->by_default.items[i];

        if (has_library(seen, driver->library))
            continue;
        strings_add(&names, driver->name);
        if (!strings_have(&folders, folder_of(driver->source)))
            strings_add(&folders, folder_of(driver->source));
    }
    if (!names.count)
        return;

    struct finding finding = {
        .code = "hidden_by_variable",
        .subject = settings_definitions[id].variable,
        .cause = format("it hides drivers that are registered in %s: %s",
                        strings_join(&folders, " and ", SIZE_MAX), strings_join(&names, ", ", 8)),
        .remedy = "If that is not meant, unset it. Or have clshim read those too",
        .command = remedy_add_to_list("CLSHIM_VENDOR_DIRS",
                                      strings_join(&folders, remedy_list_separator, SIZE_MAX)),
    };
    if (situation->loader_is_foreign) {
        finding.remedy = "If that is not meant, unset it";
        finding.command = remedy_set(finding.subject, NULL);
    }
    findings_add(finding);
}

static void check_vendor_path(const char *folder)
{
    if (folder && !registration_files_is_folder(folder))
        findings_add((struct finding){
            .is_problem = true,
            .code = "variable_wrong",
            .subject = "OPENCL_VENDOR_PATH",
            .cause = format("it must name one folder, and %s is none", folder),
            .remedy = "Correct it, or unset it",
            .command = remedy_set("OPENCL_VENDOR_PATH", NULL),
        });
}

static void check_default(const struct setting *index, const struct tried_drivers *drivers)
{
    size_t count = 0;

    for (size_t i = 0; i < drivers->count; i++)
        count += drivers->items[i].trial.platform_count;
    if (index->text && count && (size_t)index->number >= count)
        findings_add((struct finding){
            .is_problem = true,
            .code = "variable_wrong",
            .subject = "OCL_ICD_DEFAULT_PLATFORM",
            .cause = format("there is no platform %s, so a NULL platform is invalid", index->text),
            .remedy = format("Use an index below %zu, or unset it", count),
            .command = remedy_set("OCL_ICD_DEFAULT_PLATFORM", NULL),
        });
}

void registrations_check_variables(const struct situation *situation, const struct candidates *seen)
{
    const struct settings *settings = &situation->registered->settings;

    check_hidden(situation, seen);
    check_vendor_path(settings->of[SETTING_VENDOR_PATH].text);
    check_default(&settings->of[SETTING_DEFAULT], &situation->drivers);
}

static void advise_on_sandbox(const struct tried_driver *driver, struct finding *finding)
{
    enum sandbox sandbox = machine_get()->sandbox;
    const struct vendor *vendor = driver->vendor;
    const char *hosts = machine_hosts_copy(driver->candidate->library);

    if (!sandbox || (sandbox == SANDBOX_CONTAINER && !(vendor && vendor->maker)))
        return;
    finding->cause = format("%s inside %s", finding->cause, sandboxes_known[sandbox].name);
    if (hosts)
        finding->cause = format("%s; the host has %s", finding->cause, hosts);
    if (sandbox != SANDBOX_CONTAINER)
        finding->remedy = sandboxes_known[sandbox].advice;
    else if (vendor->for_container_library)
        finding->remedy = vendor->for_container_library;
    else
        finding->remedy = format("Add %s to the container's image", vendor->title);
}

static void advise_on_file(const struct situation *situation, const char *file, const char *copy,
                           struct finding *finding)
{
    finding->remedy = "Name that instead";
    finding->command = remedy_rewrite(file, copy);
    if (remedy_needs_root(file) && !situation->loader_is_foreign)
        finding->without_root =
            format("%s && %s", remedy_disable(file), remedy_add_to_list("OCL_ICD_FILENAMES", copy));
}

void registrations_mend(const struct situation *situation, const struct tried_driver *driver,
                        struct finding *finding)
{
    const char *source = driver->candidate->source, *copy = installed_drivers_copy_of(driver);

    if (copy)
        finding->cause = format("%s, but %s is installed", finding->cause, copy);
    if (variables_get(source)) {
        finding->remedy = "Take it out of the variable";
        if (copy)
            finding->remedy = "Name that instead";
        finding->command = remedy_replace_in_list(source, driver->candidate->library, copy);
    } else if (copy && text_ends_with(source, ".icd") &&
               registration_files_name_a_library(source)) {
        advise_on_file(situation, source, copy, finding);
    } else {
        advise_on_sandbox(driver, finding);
    }
}
