/* Asks a driver about one device. Each answer is "" at worst. */
#pragma once

#include "icd_platform.h"

const char *device_name(const struct icd_platform *platform, cl_device_id device);
const char *device_type(const struct icd_platform *platform, cl_device_id device);

/* Its bus address or UUID. Drivers name the same device differently, but agree on these. */
const char *device_identity(const struct icd_platform *platform, cl_device_id device);

/* The PCI id of its maker, where that has one; and its driver's own version. */
unsigned device_vendor(const struct icd_platform *platform, cl_device_id device);
const char *device_driver_version(const struct icd_platform *platform, cl_device_id device);
