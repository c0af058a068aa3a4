#include "list.h"

#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/pool.h"
#include "device.h"
#include "devices.h"
#include "os_thread.h"
#include "plan.h"
#include "probe/helper.h"
#include "probe/probe.h"
#include "roster.h"
#include "usual.h"

static void list_platform(const struct icd_platform *platform, size_t index)
{
    cl_uint count;
    cl_device_id *devices = keep(devices_list(platform, &count));

    say("%-5zu %-12s %s, %s", index, platform->driver->tag, platform->name ? platform->name : "",
        platform->version_text ? platform->version_text : "");
    for (cl_uint i = 0; i < count; i++) {
        say("%-5s %-12s %s", format("%zu:%u", index, (unsigned)i),
            device_type(platform, devices[i]), device_name(platform, devices[i]));
    }
}

/* CLSHIM_DEVICES is left out of account, since its indices are those of the whole list. */
int command_list(char **args)
{
    const char *loader = own_loader();
    struct candidates drivers = {0};
    struct settings settings;
    size_t count;

    if (*args)
        return usage_error("list takes no arguments");
    report_listen(REPORT_ALWAYS, complain_of_report);
    settings_read(&settings);
    settings_report(&settings);
    usual_include_library();
    if (usual_environment()->kind)
        complain(0, "looking at the %s environment %s", usual_environment()->kind,
                 usual_environment()->path);
    plan_find_drivers(&settings, &drivers);
    plan_select_drivers(&settings, &drivers);
    if (loader) {
        unsigned timeout_ms = (unsigned)settings.of[SETTING_PROBE_TIMEOUT].number;

        probe_drivers(&drivers,
                      &(struct probe_options){.loader = loader, .timeout_ms = timeout_ms});
        helper_tame_loader(loader);
    }
    os_thread_mark(true);
    plan_load_drivers(&settings, &drivers);
    settings_free(&settings);

    struct icd_platform **platforms = roster_list(&count);
    for (size_t i = 0; i < count; i++)
        list_platform(platforms[i], i);
    return count ? 0 : complain(EXIT_PROBLEMS, "no platform was found. clshim doctor says why");
}
