#include "duplicate_devices.h"

#include <stdlib.h>

static bool agree_on(const char *key, const struct fact *one, const struct fact *other)
{
    return *fact_get(one, key) && strcmp(fact_get(one, key), fact_get(other, key)) == 0;
}

/* The same device among those of `other`, or NULL. */
static const struct fact *twin_of(const struct fact *device, const struct tried_driver *other)
{
    const struct fact *twin = tried_next_device(other, NULL);

    while (twin && !agree_on("name", device, twin) && !agree_on("identity", device, twin))
        twin = tried_next_device(other, twin);
    return twin;
}

/* Whether every device of `patient` also works with `other`. */
static bool is_covered(const struct tried_driver *patient, const struct tried_driver *other)
{
    for (const struct fact *device = NULL; (device = tried_next_device(patient, device));) {
        const struct fact *twin = twin_of(device, other);

        if (!twin || !fact_is_true(twin, "works"))
            return false;
    }
    return true;
}

/* Compares the runs of digits in two versions, from the first. */
static bool is_older(const char *one, const char *other)
{
    for (char *end; (one = strpbrk(one, "0123456789")) && (other = strpbrk(other, "0123456789"));) {
        unsigned long long first = strtoull(one, &end, 10);

        one = end;

        unsigned long long second = strtoull(other, &end, 10);
        other = end;
        if (first != second)
            return first < second;
    }
    return false;
}

static void add_twins(const struct tried_driver *earlier, const struct tried_driver *later,
                      const struct fact *device, const struct fact *twin)
{
    const char *versions[] = {fact_get(twin, "driver_version"), fact_get(device, "driver_version")};
    bool are_copies =
        strcmp(earlier->trial.platforms.items[0], later->trial.platforms.items[0]) == 0;
    const struct tried_driver *spare = later, *kept = earlier;
    struct finding finding = {
        .code = "device_offered_twice",
        .subject = fact_get(device, "name"),
        .cause = format("both %s and %s offer it, so a program may count it twice",
                        earlier->trial.name, later->trial.name),
        .remedy = "If that matters, choose among the devices with CLSHIM_DEVICES",
    };

    if (are_copies ? is_older(versions[0], versions[1]) : !is_covered(later, earlier)) {
        spare = earlier;
        kept = later;
    }
    if (are_copies && strcmp(versions[0], versions[1]) != 0)
        finding.cause = format("%s. They are versions %s and %s of one driver", finding.cause,
                               versions[0], versions[1]);
    if (is_covered(spare, kept)) {
        finding.remedy = "If that matters, switch one off";
        finding.command = spare->switch_off;
    }
    findings_add(finding);
}

void duplicate_devices_check(const struct tried_drivers *patients)
{
    for (size_t i = 0; i < patients->count; i++) {
        const struct tried_driver *later = &patients->items[i];

        for (const struct fact *device = NULL; (device = tried_next_device(later, device));) {
            const struct fact *twin = NULL;

            for (size_t k = 0; k < i && !twin; k++) {
                twin = twin_of(device, &patients->items[k]);
                if (twin)
                    add_twins(&patients->items[k], later, device, twin);
            }
        }
    }
}
