#include "installed_sites.h"

#include "command/install/sites.h"
#include "common/binaries/reader.h"
#include "pool_array.h"

static void check_site(const struct site *site, struct site_faults *faults)
{
    struct strings losses = site_losses(site);

    for (size_t i = 0; i < losses.count; i++) {
        struct site_fault *fault = POOL_APPEND(faults->items, faults->count);
        struct binary now;

        fault->lost = losses.items[i];
        if (!binary_open(&now, fault->lost))
            fault->other_maker = now.maker;
    }
    if (losses.count)
        return;

    const char *why = sites_check(site);
    if (why)
        POOL_APPEND(faults->items, faults->count)->overridden = why;
}

struct site_faults installed_sites_check(void)
{
    struct site sites[SITES_MOST];
    size_t count = sites_of_system(NULL, sites);
    struct site_faults faults = {0};

    for (size_t i = 0; i < count; i++) {
        if (site_is_installed(&sites[i]))
            check_site(&sites[i], &faults);
    }
    return faults;
}
