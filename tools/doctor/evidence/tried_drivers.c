#include "tried_drivers.h"

const struct fact *tried_next_device(const struct tried_driver *patient, const struct fact *device)
{
    bool is_due = !device;

    if (device && device->next)
        return device->next;
    for (const struct fact *platform = fact_items(patient->trial.fact, "platforms"); platform;
         platform = platform->next) {
        const struct fact *item = fact_items(platform, "devices");

        if (is_due && item)
            return item;
        for (; item; item = item->next)
            is_due |= item == device;
    }
    return NULL;
}
