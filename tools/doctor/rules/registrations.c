#include "registrations.h"

#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "common/system.h"
#include "os_file.h"
#include "os_path.h"
#include "os_process.h"
#include "os_register.h"
#include "plan.h"
#include "textfile.h"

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
static bool reads_like_registration(const char *path)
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

static void judge_misnamed(const struct report *record)
{
    const char *path = record->where, *name = os_path_name(path);
    const char *proper =
        format("%s/%.*s%s", folder_of(path), (int)strcspn(name, "."), name, record->cause);
    struct finding finding = findings_from_report(record);

    if (list_matches("*.so, *.so.*, *.dll", name) || os_file_kind(path) == OS_FILE_FOLDER)
        return;
    finding.is_problem = false;
    if (!is_set_aside(name) && reads_like_registration(path) &&
        os_file_kind(proper) == OS_FILE_MISSING) {
        finding.is_problem = !text_matches(format("*%s", record->cause), name);
        finding.remedy = "Rename it, since loaders pass it over";
        finding.command = remedy_move(path, proper);
    }
    findings_add(finding);
}

void registrations_note_report(const struct report *record)
{
    struct finding finding = findings_from_report(record);

    if (record->kind == REPORT_FILE_MISNAMED) {
        judge_misnamed(record);
    } else if (record->level <= REPORT_WARN) {
        if (record->kind == REPORT_FILE_UNREADABLE || record->kind == REPORT_FILE_EMPTY) {
            const char *allow = remedy_allow_reading(record->where);

            finding.command =
                allow ? allow : remedy_move(record->where, format("%s.off", record->where));
        }
        finding.is_problem =
            record->kind != REPORT_PATTERN_STALE && record->kind != REPORT_SETTING_IGNORED;
        findings_add(finding);
    }
}

/* Of several versions, the last in order is taken to be the newest. */
static const char *find_installed(const char *place)
{
    struct strings paths = {0};
    struct binary binary;

    if (strchr(place, '/')) {
        paths = paths_matching(place);
    } else {
        struct places places = lookup_library(place, NULL);

        for (size_t i = places.count; i--;)
            strings_add(&paths, places.items[i].path);
    }
    for (size_t i = paths.count; i--;) {
        if (!binary_open(&binary, paths.items[i]) && binary_fits(&binary, own_binary()) &&
            binary_is_driver(&binary))
            return paths.items[i];
    }
    return NULL;
}

static const char *find_vendors_copy(const struct vendor *vendor)
{
    char *places = format("%s", vendor && vendor->places ? vendor->places : "");
    const char *path = NULL;

    for (const char *place; !path && (place = text_next_item(&places));)
        path = find_installed(place);
    return path;
}

static const char *list_separator(void)
{
    return system_uses_pe ? ";" : ":";
}

static const char *add_to_variable(const char *variable, const char *item)
{
    const char *earlier = keep(os_variable(variable));

    return remedy_set(variable, earlier ? format("%s%s%s", earlier, list_separator(), item) : item);
}

static bool has_vendor(const struct candidates *list, const struct vendor *vendor)
{
    for (size_t i = 0; i < list->count; i++) {
        if (knowledge_of_library(list->items[i].library) == vendor)
            return true;
    }
    return false;
}

static void check_unregistered(const struct vendor *vendor, const char *folder)
{
    const char *path = find_vendors_copy(vendor);

    if (!path)
        return;
    findings_add((struct finding){
        /* A toolkit under /opt registers its CPU driver when the user switches it on. */
        .is_problem = vendor->maker || !text_starts_with(path, "/opt/"),
        .code = "unregistered",
        .subject = path,
        .cause = "this driver is installed, but nothing registers it",
        .remedy = "Register it",
        .command = remedy_register(folder, vendor->icd, path),
        .without_root =
            remedy_needs_root(folder) ? add_to_variable("OCL_ICD_FILENAMES", path) : NULL,
    });
}

static bool has_library(const struct candidates *list, const char *library)
{
    for (size_t i = 0; i < list->count; i++) {
        if (os_paths_equal(os_path_name(list->items[i].library), os_path_name(library)))
            return true;
    }
    return false;
}

static void check_hidden(const struct settings *settings, const struct candidates *registered,
                         const struct candidates *by_default)
{
    enum setting_id id = settings->of[SETTING_VENDORS].text ? SETTING_VENDORS : SETTING_VENDOR_PATH;
    struct strings names = {0}, folders = {0};

    for (size_t i = 0; settings->of[id].text && i < by_default->count; i++) {
        const struct candidate *driver = &by_default->items[i];

        if (has_library(registered, driver->library))
            continue;
        strings_add(&names, format("%s", driver->name));
        if (!strings_have(&folders, folder_of(driver->source)))
            strings_add(&folders, folder_of(driver->source));
    }
    if (names.count)
        findings_add((struct finding){
            .code = "hidden_by_variable",
            .subject = settings_definitions[id].variable,
            .cause =
                format("it hides drivers that are registered in %s: %s",
                       strings_join(&folders, " and ", SIZE_MAX), strings_join(&names, ", ", 8)),
            .remedy = "If that is not meant, unset it. Or have clshim read those too",
            .command = add_to_variable("CLSHIM_VENDOR_DIRS",
                                       strings_join(&folders, list_separator(), SIZE_MAX)),
        });
}

void registrations_check(const struct settings *settings, const struct candidates *registered)
{
    const char *folder = settings->of[SETTING_VENDOR_PATH].text;
    struct candidates by_default = {0};

    plan_find_drivers(&(struct settings){0}, &by_default);
    check_hidden(settings, registered, &by_default);
    if (folder && os_file_kind(must(os_path_expand(folder))) != OS_FILE_FOLDER) {
        findings_add((struct finding){
            .is_problem = true,
            .code = "variable_wrong",
            .subject = "OPENCL_VENDOR_PATH",
            .cause = format("it must name one folder, and %s is none", folder),
            .remedy = "Correct it, or unset it",
            .command = remedy_set("OPENCL_VENDOR_PATH", NULL),
        });
        folder = NULL;
    }
    for (const struct vendor *vendor = knowledge_vendors; vendor->icd; vendor++) {
        if (!has_vendor(registered, vendor) && !has_vendor(&by_default, vendor))
            check_unregistered(vendor, folder ? folder : os_register_folder(OS_DRIVERS));
    }
    candidates_free(&by_default);
}

/* "/opt/x-6.2/lib/liby.so.2.1" gives the same with a star for each version. */
static const char *any_version_of(const char *library)
{
    char *pattern = format("%s", library), *end = pattern;

    for (const char *at = library; *at;) {
        size_t length = *at >= '0' && *at <= '9' ? strspn(at, "0123456789.") : 0;
        bool is_version =
            length && (memchr(at, '.', length - 1) || (at > library && at[-1] == '.'));

        *end++ = (char)(is_version ? '*' : *at);
        at += is_version ? length : 1;
    }
    *end = '\0';
    return pattern;
}

static const char *find_copy(const struct tried_driver *patient)
{
    const char *library = patient->candidate->library;
    const char *path = find_vendors_copy(patient->vendor);

    if (!path)
        path = find_installed(any_version_of(library));
    return path ? path : find_installed(os_path_name(library));
}

/* Puts `copy` in the place of the entry, or with NULL takes that out. */
static const char *edit_variable(const struct candidate *driver, const char *list, const char *copy)
{
    struct strings entries = strings_split(list, list_separator()), kept = {0};

    for (size_t i = 0; i < entries.count; i++) {
        const char *entry =
            strcmp(entries.items[i], driver->library) == 0 ? copy : entries.items[i];

        if (entry)
            strings_add(&kept, entry);
    }
    return remedy_set(driver->source,
                      kept.count ? strings_join(&kept, list_separator(), SIZE_MAX) : NULL);
}

static bool is_whole_file(const struct candidate *driver)
{
    return text_ends_with(driver->source, ".icd") && reads_like_registration(driver->source);
}

void registrations_mend(const struct tried_driver *patient, struct finding *finding)
{
    const struct candidate *driver = patient->candidate;
    const struct sandbox_facts *sandbox = &knowledge_sandboxes[machine_get()->sandbox];
    const char *copy = find_copy(patient), *list = keep(os_variable(driver->source));
    const char *hosts = format("/run/host%s", driver->library);

    if (copy)
        finding->cause = format("%s, but %s is installed", finding->cause, copy);
    if (list) {
        finding->remedy = copy ? "Name that instead" : "Take it out of the variable";
        finding->command = edit_variable(driver, list, copy);
    } else if (copy && is_whole_file(driver)) {
        finding->remedy = "Name that instead";
        finding->command = remedy_rewrite(driver->source, copy);
        if (remedy_needs_root(driver->source) && patient->switch_off)
            finding->without_root = format("%s && %s", remedy_disable(driver->source),
                                           add_to_variable("OCL_ICD_FILENAMES", copy));
    } else if (sandbox->code && (machine_get()->sandbox != SANDBOX_CONTAINER ||
                                 (patient->vendor && patient->vendor->maker))) {
        bool has_own_advice =
            machine_get()->sandbox == SANDBOX_CONTAINER && patient->vendor->matches_module;

        finding->cause = format(
            "%s inside %s%s", finding->cause, sandbox->name,
            os_file_kind(hosts) == OS_FILE_REGULAR ? format("; the host has %s", hosts) : "");
        finding->remedy = has_own_advice ? patient->vendor->for_container : sandbox->advice;
    }
}
