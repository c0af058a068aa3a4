#include "duplicate_devices.h"

#include <stdlib.h>

#define DIGITS "0123456789"

/* One device, as one driver offers it. */
struct offer {
    const struct tried_driver *driver;
    const struct trial_device *device;
};

static bool agree(const char *one, const char *other)
{
    return one && other && *one && strcmp(one, other) == 0;
}

/* The same device among those of `other`, or NULL. */
static const struct trial_device *same_device(const struct trial_device *device,
                                              const struct tried_driver *other)
{
    for (size_t i = 0; i < other->trial.device_count; i++) {
        const struct trial_device *theirs = &other->trial.devices[i];

        if (agree(device->name, theirs->name) || agree(device->identity, theirs->identity))
            return theirs;
    }
    return NULL;
}

/* Whether every device of `driver` also works with `other`. */
static bool is_covered(const struct tried_driver *driver, const struct tried_driver *other)
{
    for (size_t i = 0; i < driver->trial.device_count; i++) {
        const struct trial_device *theirs = same_device(&driver->trial.devices[i], other);

        if (!theirs || !theirs->works)
            return false;
    }
    return true;
}

/* Compares the runs of digits in two versions, from the first. */
static bool is_older(const char *one, const char *other)
{
    for (;;) {
        one = strpbrk(one, DIGITS);
        other = strpbrk(other, DIGITS);
        if (!one || !other)
            return false;

        unsigned long long first = strtoull(one, NULL, 10), second = strtoull(other, NULL, 10);
        if (first != second)
            return first < second;
        one += strspn(one, DIGITS);
        other += strspn(other, DIGITS);
    }
}

static const char *version_of(struct offer offer)
{
    if (!offer.device->driver_version)
        return "";
    return offer.device->driver_version;
}

static bool are_two_versions(struct offer one, struct offer other)
{
    return strcmp(one.driver->trial.platforms[0].name, other.driver->trial.platforms[0].name) ==
               0 &&
           strcmp(version_of(one), version_of(other)) != 0;
}

static bool is_earlier_spare(struct offer earlier, struct offer later)
{
    if (are_two_versions(earlier, later))
        return is_older(version_of(earlier), version_of(later));
    if (advice_is_makers_own(earlier.driver) != advice_is_makers_own(later.driver))
        return advice_is_makers_own(later.driver);
    return !is_covered(later.driver, earlier.driver);
}

static void add_pair(const struct situation *situation, struct offer earlier, struct offer later)
{
    const struct tried_driver *spare = later.driver, *kept = earlier.driver;
    struct finding finding = {
        .needs_no_action = strcmp(later.device->type, "cpu") == 0,
        .code = "device_offered_twice",
        .subject = later.device->name,
        .cause = format("both %s and %s offer it, so a program may count it twice",
                        earlier.driver->candidate->name, later.driver->candidate->name),
        .remedy = "If that matters, choose among the devices with clshim run --devices",
    };

    if (is_earlier_spare(earlier, later)) {
        spare = earlier.driver;
        kept = later.driver;
    }
    if (are_two_versions(earlier, later))
        finding.cause = format("%s. They are versions %s and %s of one driver", finding.cause,
                               version_of(earlier), version_of(later));
    if (is_covered(spare, kept))
        finding.command = advice_switch_off(situation, spare->candidate);
    if (finding.command)
        finding.remedy = "If that matters, switch one off";
    findings_add(finding);
}

static void find_earlier_offer(const struct situation *situation, struct offer later)
{
    for (const struct tried_driver *driver = situation->drivers.items; driver != later.driver;
         driver++) {
        const struct trial_device *device = same_device(later.device, driver);

        if (device) {
            add_pair(situation, (struct offer){driver, device}, later);
            return;
        }
    }
}

void duplicate_devices_check(const struct situation *situation)
{
    const struct tried_drivers *drivers = &situation->drivers;

    for (size_t i = 0; i < drivers->repeated_count; i++)
        findings_add((struct finding){
            .needs_no_action = true,
            .code = "duplicate",
            .subject = drivers->repeated[i].candidate->source,
            .cause = format("it names the same library as %s", drivers->repeated[i].first->source),
            .remedy = "clshim lists it once; other loaders may list it twice",
        });
    for (size_t i = 0; i < drivers->count; i++) {
        const struct tried_driver *driver = &drivers->items[i];

        for (size_t k = 0; k < driver->trial.device_count; k++)
            find_earlier_offer(situation, (struct offer){driver, &driver->trial.devices[k]});
    }
}
