#include "device.h"

#include "common/string_list.h"
#include "slots.h"

enum {
    DEVICE_UUID = 0x106A,
    DEVICE_PCI_BUS_INFO = 0x410F,
};

static const char *text_of(const struct icd_platform *platform, cl_device_id device,
                           cl_device_info query)
{
    char text[1024] = "";

    PLATFORM_CALL(platform, clGetDeviceInfo)(device, query, sizeof text - 1, text, NULL);
    return format("%s", text);
}

const char *device_name(const struct icd_platform *platform, cl_device_id device)
{
    return text_of(platform, device, CL_DEVICE_NAME);
}

const char *device_driver_version(const struct icd_platform *platform, cl_device_id device)
{
    return text_of(platform, device, CL_DRIVER_VERSION);
}

unsigned device_vendor(const struct icd_platform *platform, cl_device_id device)
{
    cl_uint id = 0;

    PLATFORM_CALL(platform, clGetDeviceInfo)(device, CL_DEVICE_VENDOR_ID, sizeof id, &id, NULL);
    return id;
}

const char *device_type(const struct icd_platform *platform, cl_device_id device)
{
    cl_device_type type = 0;

    PLATFORM_CALL(platform, clGetDeviceInfo)(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    if (type & CL_DEVICE_TYPE_ACCELERATOR)
        return "accelerator";
    return "custom";
}

const char *device_identity(const struct icd_platform *platform, cl_device_id device)
{
    api_clGetDeviceInfo ask = PLATFORM_CALL(platform, clGetDeviceInfo);
    cl_uint words[4] = {0};

    if (ask(device, DEVICE_PCI_BUS_INFO, sizeof words, words, NULL) == CL_SUCCESS)
        return format("pci %04x:%02x:%02x.%x", words[0], words[1], words[2], words[3]);
    if (ask(device, DEVICE_UUID, sizeof words, words, NULL) != CL_SUCCESS)
        return "";
    if (!(words[0] | words[1] | words[2] | words[3]))
        return "";
    return format("uuid %08x%08x%08x%08x", words[0], words[1], words[2], words[3]);
}
