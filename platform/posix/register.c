/* Where a POSIX system registers drivers and layers. */
#include "platform.h"

const char *platform_register_folder(enum platform_register which)
{
    return which == PLATFORM_DRIVERS ? "/etc/OpenCL/vendors" : "/etc/OpenCL/layers";
}

bool platform_orders_by_devices(void)
{
    return true;
}
