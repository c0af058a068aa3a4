#include "devices.h"

#include "lasting.h"
#include "slots.h"
#include "text.h"
#include "totals/words.h"

#include <string.h>

static _Atomic(struct device_list *) first;

const char *devices_name(const struct icd_platform *platform, cl_device_id device)
{
    char name[WORDS_LONGEST + 1] = "";

    if (device)
        PLATFORM_CALL(platform, clGetDeviceInfo)
    (device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);

    const char *kept = words_keep(name, strlen(name));
    if (!kept || !*kept)
        return "a device with no name";
    return kept;
}

struct named_device {
    const struct driver *driver;
    cl_device_id handle;
    const char *name;
    unsigned number; /* among the driver's devices of that name, from 1 */
    struct named_device *next;
};

static unsigned number_of(const struct icd_platform *platform, cl_device_id handle,
                          const char *name)
{
    static _Atomic(struct named_device *) named;
    struct named_device *fresh = NULL, *head = named;

    do {
        unsigned number = 1;

        for (const struct named_device *other = head; other; other = other->next) {
            if (other->driver != platform->driver || other->name != name)
                continue;
            if (other->handle == handle)
                return other->number;
            number++;
        }
        if (!fresh && !(fresh = lasting_get(sizeof *fresh)))
            return number;
        *fresh = (struct named_device){platform->driver, handle, name, number, head};
    } while (!atomic_compare_exchange_weak(&named, &head, fresh));
    return fresh->number;
}

/* The listed devices are numbered first, so that each has the same number in every process. */
const char *devices_label(const struct icd_platform *platform, cl_device_id device)
{
    const char *name = devices_name(platform, device);
    cl_device_id listed[DEVICES_MOST] = {NULL};
    char label[WORDS_LONGEST + 1];
    struct text text = TEXT_IN(label);

    PLATFORM_CALL(platform, clGetDeviceIDs)
    (platform->id, CL_DEVICE_TYPE_ALL, DEVICES_MOST, listed, NULL);
    for (size_t i = 0; i < DEVICES_MOST && listed[i] && listed[i] != device; i++)
        number_of(platform, listed[i], devices_name(platform, listed[i]));

    unsigned number = number_of(platform, device, name);
    text_add_format(&text, "%.480s (%u)", name, number);

    const char *kept = NULL;
    if (number > 1)
        kept = words_keep(label, text.length);
    if (!kept)
        return name;
    return kept;
}

const struct device_list *devices_of(const struct icd_platform *platform)
{
    const struct device_list *list = first;

    while (list && list->platform != platform)
        list = list->next;
    return list;
}

bool devices_learn(const struct icd_platform *platform)
{
    api_clGetDeviceIDs ask = PLATFORM_CALL(platform, clGetDeviceIDs);
    cl_device_id devices[DEVICES_MOST] = {NULL};

    if (!platform->is_scanned || devices_of(platform))
        return false;

    struct device_list *list = lasting_get(sizeof *list);
    if (!list)
        return false;
    list->platform = platform;
    if (ask(platform->id, CL_DEVICE_TYPE_ALL, DEVICES_MOST, devices, NULL) == CL_SUCCESS) {
        for (; list->count < DEVICES_MOST && devices[list->count]; list->count++)
            list->names[list->count] = devices_name(platform, devices[list->count]);
    }
    list->next = first;
    while (!atomic_compare_exchange_weak(&first, &list->next, list))
        continue;
    return list->count > 0;
}
