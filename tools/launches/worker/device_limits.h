/* Tells a launch that the chosen device cannot be expected to run from one that it fails at. Each
 * function returns NULL, or the feature that the device lacks or its limit beside what the launch
 * needs. The words last until the next call. */
#pragma once

#include "kernel_run.h"

/* What shows without building: the sizes of work-groups, memory and images. */
const char *device_limits_before_build(const struct launch *launch);

/* What the compiler's errors, from build_errors, come down to. */
const char *device_limits_after_failed_build(const struct launch *launch, const char *errors);

/* What the driver counts once the arguments are set. rusticl counts too much, and runs the launch
 * all the same, so this matters only if the result is wrong. */
const char *device_limits_of_kernel(const struct kernel_run *run);

/* Limits that drivers state too low, and so matter only if the launch is refused. */
const char *device_limits_after_refusal(const struct kernel_run *run);
