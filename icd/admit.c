#include "admit.h"

#include "heap.h"
#include "isolation/isolation.h"
#include "lone.h"
#include "report.h"
#include "roster.h"
#include "signal_watch.h"

#include <stdlib.h>

enum {
    MOST_PLATFORMS = 1024
};

/* A library that is no ICD, and waits to see whether it will be alone. */
struct waiting {
    struct driver *driver;
    struct waiting *next;
};

static struct waiting *first_waiting, **last_link = &first_waiting;

/* NULL if the library has no ICD handshake. */
static api_clGetPlatformIDs shake_hands(struct driver *driver)
{
    report(REPORT_ASKING, driver->source, driver->library, "platforms");
    driver->address_of = (api_clGetExtensionFunctionAddress)origin_export(
        &driver->origin, "clGetExtensionFunctionAddress");

    api_fn list = driver_find(driver, "clIcdGetPlatformIDsKHR");
    if (list)
        origin_adopt(&driver->origin, list);
    return (api_clGetPlatformIDs)list;
}

static cl_platform_id *list_platforms(const struct driver *driver, api_clGetPlatformIDs list,
                                      const char *function, cl_uint *count)
{
    cl_int status = list(0, NULL, count);

    if (status == CL_SUCCESS && *count > 0 && *count <= MOST_PLATFORMS) {
        cl_platform_id *ids = heap_zeroed(*count, sizeof(cl_platform_id));

        if (!ids) {
            report(REPORT_NO_MEMORY, driver->source, driver->library, NULL);
            return NULL;
        }
        status = list(*count, ids, NULL);
        if (status == CL_SUCCESS)
            return ids;
        free(ids);
    }
    if (status == CL_SUCCESS && *count)
        report_format(REPORT_PLATFORM_BROKEN, driver->source, driver->library,
                      "it claims to have %u, and the limit is %d", (unsigned)*count,
                      MOST_PLATFORMS);
    else
        report_format(REPORT_NO_PLATFORMS, driver->source, driver->library, "%s returned %d",
                      function, (int)status);
    return NULL;
}

static size_t count_listed(void)
{
    size_t count;

    roster_list(&count);
    return count;
}

/* `exports` is NULL for an ICD driver. */
static void admit_platforms(struct driver *driver, api_clGetPlatformIDs list,
                            const struct api_table *exports, const struct driver_options *options)
{
    const char *function = "clIcdGetPlatformIDsKHR";
    cl_uint count = 0;

    if (exports)
        function = "clGetPlatformIDs";

    cl_platform_id *ids = list_platforms(driver, list, function, &count);

    for (cl_uint i = 0; ids && i < count; i++) {
        const struct icd_platform *earlier = roster_find(ids[i]);

        if (earlier) {
            report(REPORT_PLATFORM_DUPLICATE, driver->source, driver->library,
                   earlier->driver->source);
            continue;
        }

        struct icd_platform *platform = admit_platform(driver, ids[i], exports, options);
        if (platform)
            roster_add(platform);
    }
    free(ids);
}

static void admit_lone(struct driver *driver, const struct driver_options *options)
{
    size_t count = count_listed();

    if (count) {
        report(REPORT_LONE_SKIPPED, driver->source, driver->library, driver->name);
        return;
    }
    report(REPORT_LONE, driver->source, driver->library, NULL);

    const struct api_table *exports = lone_begin(driver);
    if (exports)
        admit_platforms(driver, API_IN(exports, clGetPlatformIDs), exports, options);

    struct icd_platform **platforms = roster_list(&count);
    if (count)
        roster_route_all_to(platforms[0]);
    else
        roster_route_all_to(NULL);
}

static void set_aside(struct driver *driver)
{
    struct waiting *waiting = heap_zeroed(1, sizeof *waiting);

    if (!waiting) {
        report(REPORT_NO_MEMORY, driver->source, driver->library, NULL);
        return;
    }
    waiting->driver = driver;
    *last_link = waiting;
    last_link = &waiting->next;
}

/* The program's own library does not wait: without clshim, the program had no other. */
static void admit_opened(struct driver *driver, bool is_displaced,
                         const struct driver_options *options)
{
    if (origin_is_loader(&driver->origin, driver->path)) {
        report(REPORT_IS_LOADER, driver->source, driver->library, NULL);
        return;
    }

    api_clGetPlatformIDs list = shake_hands(driver);
    if (list)
        admit_platforms(driver, list, NULL, options);
    else if (!lone_recognise(driver))
        report(REPORT_NOT_A_DRIVER, driver->source, driver->library, "clIcdGetPlatformIDsKHR");
    else if (is_displaced)
        admit_lone(driver, options);
    else
        set_aside(driver);
}

/* The platforms from `first` on are this driver's. */
static void take_survey(const struct survey *survey, size_t first)
{
    size_t count;
    struct icd_platform **platforms = roster_list(&count);

    for (size_t i = 0; count - first == survey->count && i < survey->count; i++) {
        struct icd_platform *platform = platforms[first + i];

        platform->is_surveyed = true;
        platform->forecast_index = survey->platforms[i].index;
        memcpy(platform->device_counts, survey->platforms[i].counts,
               sizeof platform->device_counts);
    }
}

void admit_begin(const struct candidates *list, const char *share)
{
    isolation_begin(list, share);
}

void admit_driver(const struct candidate *candidate, const struct driver_options *options)
{
    size_t count;
    struct icd_platform **platforms = roster_list(&count);

    if (count && platforms[0]->is_lone) {
        report(REPORT_BESIDE_LONE, candidate->source, candidate->library, candidate->name);
        return;
    }

    struct os_signals signals;
    signal_watch_begin(&signals);

    struct driver *driver = driver_open(candidate);
    if (driver) {
        roster_enter(driver);
        admit_opened(driver, candidate->is_displaced, options);
        roster_enter(NULL);
        take_survey(&candidate->survey, count);
    }
    signal_watch_end(&signals, candidate->source, candidate->library);
}

void admit_finish(const struct driver_options *options)
{
    while (first_waiting) {
        struct waiting *waiting = first_waiting;

        first_waiting = waiting->next;
        roster_enter(waiting->driver);
        admit_lone(waiting->driver, options);
        roster_enter(NULL);
        free(waiting);
    }
    last_link = &first_waiting;
    isolation_end();
}
