#include "unregistered_drivers.h"

#include "common/files.h"
#include "common/remedies/remedy.h"
#include "doctor/evidence/installed_drivers.h"
#include "hardware.h"
#include "origin.h"
#include "os_path.h"
#include "os_register.h"
#include "unserved_gpus.h"

static bool has_vendor(const struct candidates *list, const struct vendor *vendor)
{
    for (size_t i = 0; i < list->count; i++) {
        if (vendors_of_library(list->items[i].library) == vendor)
            return true;
    }
    return false;
}

static struct finding unregistered(const struct situation *situation, const char *path,
                                   const struct vendor *vendor)
{
    const char *folder = situation->registered->settings.of[SETTING_VENDOR_PATH].text;
    const char *name = os_path_name(path);
    struct finding finding = {
        .code = "unregistered",
        .subject = path,
        .cause = "this driver is installed, but nothing registers it",
        .remedy = "Register it",
    };

    if (!folder || !registration_files_is_folder(folder))
        folder = os_register_folder(OS_DRIVERS);
    name = format("%.*s", (int)strcspn(name, "."), name);
    if (vendor)
        name = vendor->icd;
    finding.command = remedy_register(folder, name, path);
    if (!remedy_needs_root(folder))
        return finding;
    finding.without_root = remedy_add_to_list("OCL_ICD_FILENAMES", path);
    if (situation->loader_is_foreign)
        finding.without_root =
            format("%s && %s run -- \"$SHELL\"", finding.without_root, remedy_own_command());
    if (situation->loader_is_foreign && !folder)
        finding.without_root = NULL;
    return finding;
}

/* Returns the paths that it has reported. */
static struct strings check_usual_places(const struct situation *situation,
                                         const struct candidates *seen)
{
    struct strings paths = {0};

    for (const struct vendor *vendor = vendors_known; vendor->icd; vendor++) {
        if (has_vendor(seen, vendor) || has_vendor(&situation->registered->all, vendor) ||
            has_vendor(&situation->registered->by_default, vendor))
            continue;

        const char *path = installed_drivers_of_vendor(vendor);
        if (!path)
            continue;

        /* A toolkit under /opt registers its CPU driver when the user switches it on. */
        struct finding finding = unregistered(situation, path, vendor);
        finding.is_problem = vendor->maker || !text_starts_with(path, "/opt/");
        findings_add(finding);
        strings_add(&paths, real_path(path));
    }
    return paths;
}

static bool fills_a_gap(const struct situation *situation, const struct found_driver *found)
{
    if (found->trial.failure || !found->trial.platform_count)
        return false;
    if (found->is_icd && !trial_working_devices(&found->trial))
        return false;
    for (const struct gpu *gpu = machine_get()->gpus; gpu; gpu = gpu->next) {
        if (!hardware_is_offered(gpu, &situation->drivers) &&
            hardware_is_in_trial(gpu, &found->trial, found->vendor))
            return true;
    }
    return !tried_drivers_working_devices(&situation->drivers);
}

static void add_found(const struct situation *situation, const struct found_driver *found)
{
    struct finding finding = unregistered(situation, found->path, found->vendor);

    finding.is_problem = fills_a_gap(situation, found);
    if (found->trial.device_count)
        finding.cause =
            format("%s. It was tried, and offers %s", finding.cause, found->trial.devices[0].name);
    else
        finding.cause = format("%s. It was tried, and offers no device as it is", finding.cause);
    if (!found->is_icd) {
        finding.remedy = "It may be no ICD, which other loaders cannot use. Start programs with "
                         "clshim run, after";
        finding.command = remedy_add_to_list("OCL_ICD_FILENAMES", found->path);
        finding.without_root = NULL;
    }
    if (!found->is_icd && origin_is_loader_name(found->path)) {
        finding.remedy = "It is a whole OpenCL library. Put its folder where programs look";
        finding.command = remedy_add_to_list("LD_LIBRARY_PATH", folder_of(found->path));
    }
    findings_add(finding);
}

void unregistered_drivers_check(const struct situation *situation, const struct candidates *seen,
                                const char *environment)
{
    struct strings told = check_usual_places(situation, seen);
    struct found_drivers found = {0};

    if (environment)
        found = installed_drivers_in_environment(environment, situation->registered);
    for (size_t i = 0; i < found.count; i++) {
        const struct found_driver *driver = &found.items[i];

        if (!strings_have(&told, real_path(driver->path)) &&
            (driver->vendor || driver->trial.device_count))
            add_found(situation, driver);
    }
    if (told.count || !unserved_gpus_want_driver(situation))
        return;
    found = installed_drivers_in_system(situation->registered);
    for (size_t i = 0; i < found.count; i++) {
        if (fills_a_gap(situation, &found.items[i]))
            add_found(situation, &found.items[i]);
    }
}
