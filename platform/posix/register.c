/* Where a POSIX system registers drivers and layers. */
#include "platform.h"

const char *platform_register_folder(enum platform_register which)
{
    return which == PLATFORM_DRIVERS ? "/etc/OpenCL/vendors" : "/etc/OpenCL/layers";
}

void platform_register_list(enum platform_register which, platform_register_visitor *visit,
                            void *context)
{
    (void)which, (void)visit, (void)context;
}

bool platform_orders_by_devices(void)
{
    return true;
}
