/* The names of devices, kept so that a header can be written again without asking a driver. */
#pragma once

#include "icd_platform.h"

enum {
    DEVICES_MOST = 16 /* of one platform; later ones are not listed */
};

struct device_list {
    const struct icd_platform *platform;
    size_t count;
    const char *names[DEVICES_MOST];
    struct device_list *next;
};

/* Asks the driver, and gives a name from words_keep. Never NULL. */
const char *devices_name(const struct icd_platform *platform, cl_device_id device);

/* The same, but a name that an earlier device of the driver has is followed by " (2)" and so on. */
const char *devices_label(const struct icd_platform *platform, cl_device_id device);

/* Lists a platform's devices, once it has been asked for them by someone else: the first such query
 * starts a driver's threads, which the program may not want yet. Returns whether that is news. */
bool devices_learn(const struct icd_platform *platform);

/* NULL until it has been learnt. */
const struct device_list *devices_of(const struct icd_platform *platform);
