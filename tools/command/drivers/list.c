#include "list.h"

#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/options.h"
#include "common/pool.h"
#include "common/string_list.h"
#include "default_loader.h"
#include "device.h"
#include "devices.h"
#include "os_thread.h"
#include "plan.h"
#include "probe/helper.h"
#include "probe/probe.h"
#include "roster.h"
#include "table.h"

enum {
    JSON_VERSION = 1
};

static void leave_out_failing(const struct settings *settings, struct candidates *drivers)
{
    const struct probe_options options = {
        .loader = own_loader(),
        .timeout_ms = (unsigned)settings->of[SETTING_PROBE_TIMEOUT].number,
        .share = settings->of[SETTING_ISOLATE_SHARE].text,
    };

    if (!options.loader)
        return;
    probe_drivers(drivers, &options);
    helper_tame_loader(options.loader);
    /* The order is to follow the devices that there are now, as a program's does. */
    for (size_t i = 0; i < drivers->count; i++)
        survey_free(&drivers->items[i].survey);
}

/* CLSHIM_DEVICES is left out of account, since its numbers are those of the whole list. */
static void load_drivers(void)
{
    struct candidates drivers = {0};
    struct settings settings;

    report_listen(REPORT_ALWAYS, complain_of_report);
    default_loader_adopt();
    settings_read(&settings);
    settings_report(&settings);
    plan_find_drivers(&settings, &drivers);
    plan_select_drivers(&settings, &drivers);
    leave_out_failing(&settings, &drivers);
    os_thread_mark(true);
    plan_load_drivers(&settings, &drivers);
    settings_free(&settings);
}

static const char *or_empty(const char *text)
{
    if (!text)
        return "";
    return text;
}

static const char *device_number(size_t platform, cl_uint device)
{
    return format("%zu:%u", platform, (unsigned)device);
}

static void add_rows(struct table *table, const struct icd_platform *platform, size_t index)
{
    cl_uint count;
    cl_device_id *devices = keep(devices_list(platform, &count));

    table_add(table, format("%zu", index), platform->driver->tag,
              format("%s, %s", or_empty(platform->name), or_empty(platform->version_text)));
    for (cl_uint i = 0; i < count; i++)
        table_add(table, device_number(index, i), device_type(platform, devices[i]),
                  device_name(platform, devices[i]));
}

static void print_table(struct icd_platform **platforms, size_t count)
{
    const struct environment *environment = default_loader_environment();
    struct table table = {.widths = {5, 12}};

    if (environment->kind)
        complain(0, "looking at the %s environment %s", environment->kind, environment->path);
    for (size_t i = 0; i < count; i++)
        add_rows(&table, platforms[i], i);
    table_print(&table);
}

static void write_platform(struct json_out *out, const struct icd_platform *platform, size_t index)
{
    cl_uint count;
    cl_device_id *devices = keep(devices_list(platform, &count));

    json_out_object(out, NULL);
    json_out_number(out, "index", index);
    json_out_text(out, "driver", platform->driver->tag);
    json_out_text(out, "name", platform->name);
    json_out_text(out, "version", platform->version_text);
    json_out_text(out, "source", platform->driver->source);
    json_out_text(out, "library", platform->driver->path);
    json_out_list(out, "devices");
    for (cl_uint i = 0; i < count; i++) {
        json_out_object(out, NULL);
        json_out_text(out, "number", device_number(index, i));
        json_out_text(out, "type", device_type(platform, devices[i]));
        json_out_text(out, "name", device_name(platform, devices[i]));
        json_out_text(out, "driver_version", device_driver_version(platform, devices[i]));
        json_out_object_end(out);
    }
    json_out_list_end(out);
    json_out_object_end(out);
}

static void print_json(struct icd_platform **platforms, size_t count)
{
    const struct environment *environment = default_loader_environment();
    struct json_out out = {0};

    json_out_object(&out, NULL);
    json_out_number(&out, "version", JSON_VERSION);
    if (environment->kind) {
        json_out_object(&out, "environment");
        json_out_text(&out, "kind", environment->kind);
        json_out_text(&out, "path", environment->path);
        json_out_object_end(&out);
    }
    json_out_list(&out, "platforms");
    for (size_t i = 0; i < count; i++)
        write_platform(&out, platforms[i], i);
    json_out_list_end(&out);
    json_out_object_end(&out);
    say_json(&out);
}

int command_list(char **args)
{
    static const struct option_spec specs[] = {{.name = "--json"}, {0}};
    struct options options = {.specs = specs, .rest = args};
    bool wants_json = false;
    size_t count;

    while (options_next(&options)) {
        if (!options.spec)
            return options_refuse(&options);
        wants_json = true;
    }
    load_drivers();

    struct icd_platform **platforms = roster_list(&count);
    if (wants_json)
        print_json(platforms, count);
    else
        print_table(platforms, count);
    if (!count)
        return complain(EXIT_PROBLEMS, "no platform was found. clshim doctor says why");
    return 0;
}
