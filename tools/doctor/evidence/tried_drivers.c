#include "tried_drivers.h"

#include "common/binaries/lookup.h"
#include "common/files.h"
#include "os_path.h"
#include "pool_array.h"
#include "watchers.h"

const char *tried_drivers_file_of(const char *library)
{
    struct places places = lookup_library(library, NULL);

    if (places.count)
        return real_path(places.items[0].path);
    return real_path(library);
}

struct misses tried_drivers_watch(const struct candidate *driver)
{
    if (!watchers_exist)
        return (struct misses){0};
    return trial_run("watched", driver, 1).misses;
}

static void look_closer(struct tried_driver *driver)
{
    struct trial *trial = &driver->trial;

    if (trial_is_good(trial) || trial->timed_out || trial_report(trial, REPORT_LIBRARY_MISSING) ||
        trial_report(trial, REPORT_NOT_A_DRIVER))
        return;
    if (!trial_was_refused(trial))
        trial->misses = tried_drivers_watch(driver->candidate);
    driver->cure = variable_trials_find(driver->candidate, driver->file, driver->vendor, trial);
}

static const struct candidate *first_with_file(const struct tried_drivers *drivers,
                                               const char *file)
{
    for (size_t i = 0; i < drivers->count; i++) {
        if (os_paths_equal(drivers->items[i].file, file))
            return drivers->items[i].candidate;
    }
    return NULL;
}

struct tried_drivers tried_drivers_gather(const struct candidates *drivers)
{
    struct tried_drivers tried = {0};

    for (size_t i = 0; i < drivers->count; i++) {
        const struct candidate *candidate = &drivers->items[i];
        const char *file = tried_drivers_file_of(candidate->library);
        const struct candidate *first = first_with_file(&tried, file);

        if (first) {
            *POOL_APPEND(tried.repeated, tried.repeated_count) =
                (struct repeated_driver){candidate, first};
            continue;
        }

        struct tried_driver *driver = POOL_APPEND(tried.items, tried.count);
        driver->candidate = candidate;
        driver->file = file;
        driver->vendor = vendors_of_library(file);
        if (!driver->vendor)
            driver->vendor = vendors_of_library(candidate->library);
        driver->trial = trial_run("driver", candidate, 1);
        look_closer(driver);
    }
    return tried;
}

size_t tried_drivers_working_devices(const struct tried_drivers *drivers)
{
    size_t count = 0;

    for (size_t i = 0; i < drivers->count; i++)
        count += trial_working_devices(&drivers->items[i].trial);
    return count;
}

const struct tried_driver *tried_drivers_find(const struct tried_drivers *drivers, const char *name)
{
    for (size_t i = 0; name && i < drivers->count; i++) {
        const struct candidate *candidate = drivers->items[i].candidate;

        if (strcmp(candidate->name, name) == 0 || strcmp(candidate->library, name) == 0)
            return &drivers->items[i];
    }
    return NULL;
}
