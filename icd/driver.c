#include "driver.h"

#include "heap.h"
#include "isolation/isolation.h"
#include "map.h"
#include "report.h"

/* Every driver that was opened, whether or not it was admitted. */
static struct map by_library;
static size_t opened;

static void free_driver(struct driver *driver)
{
    free(driver->name);
    free(driver->tag);
    free(driver->library);
    free(driver->path);
    free(driver->source);
    free(driver);
}

/* NULL when memory is short. */
static struct driver *record_driver(const struct candidate *candidate, struct os_library *library)
{
    struct driver *driver = heap_zeroed(1, sizeof *driver);

    if (!driver)
        return NULL;
    driver->name = text_copy(candidate->name);
    driver->tag = text_copy(candidate->name);
    driver->library = text_copy(candidate->library);
    driver->source = text_copy(candidate->source);
    driver->placed = candidate->placed;
    driver->is_extra = candidate->is_extra;
    origin_init(&driver->origin, library);
    driver->path = os_image_path(&driver->origin.image);

    bool is_whole =
        driver->name && driver->tag && driver->library && driver->path && driver->source;
    if (!is_whole || !map_put(&by_library, library, driver)) {
        free_driver(driver);
        return NULL;
    }
    driver->index = opened++;
    return driver;
}

struct driver *driver_open(const struct candidate *candidate)
{
    char *isolation;
    struct os_library *library = isolation_open(candidate, &isolation);

    if (!library)
        return NULL;

    const struct driver *earlier = map_get(&by_library, library);
    struct driver *driver = NULL;
    if (!earlier)
        driver = record_driver(candidate, library);
    if (driver) {
        driver->isolation = isolation;
        return driver;
    }
    if (earlier)
        report(REPORT_LIBRARY_DUPLICATE, candidate->source, candidate->library, earlier->source);
    else
        report(REPORT_NO_MEMORY, candidate->source, candidate->library, NULL);
    free(isolation);
    return NULL;
}

api_fn driver_find(struct driver *driver, const char *name)
{
    api_fn function = NULL;

    if (driver->address_of)
        function = origin_accept(&driver->origin, name, (api_fn)driver->address_of(name));
    if (function)
        return function;
    return origin_export(&driver->origin, name);
}
