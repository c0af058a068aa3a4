/* The kernel that the doctor runs on each device. The process ends afterwards, so nothing is
 * released. */
#pragma once

#include "icd_platform.h"

struct kernel_result {
    bool counts_as_working; /* it was right, or the device has no compiler */
    const char *words;
};

/* Builds, runs and checks it. `announce` hears of each stage before it begins. */
struct kernel_result test_kernel_run(const struct icd_platform *platform, cl_device_id device,
                                     void (*announce)(const char *));
