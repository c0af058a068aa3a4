#include "trial_child.h"

#include "admit.h"
#include "command/drivers/device.h"
#include "command/run/run.h"
#include "common/binaries/own_files.h"
#include "common/console.h"
#include "common/pool.h"
#include "devices.h"
#include "doctor/knowledge/vendors.h"
#include "layers.h"
#include "os_program.h"
#include "os_signals.h"
#include "os_thread.h"
#include "probe/helper.h"
#include "roster.h"
#include "slots.h"
#include "test_kernel.h"
#include "watchers.h"

#include <stdlib.h>

enum {
    MOST_PLATFORMS = 1024
};

static void tell_stage(const char *words)
{
    helper_tell_stage(0, words);
}

static void tell_report(const struct report *record)
{
    if (record->kind == REPORT_ASKING)
        tell_stage(format("listing its %s", record->cause));
    else
        helper_tell_report(record);
}

static const char *missing_functions(const struct icd_platform *platform)
{
    struct strings missing = {0};

    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        bool is_expected = !api_functions[slot].is_extension && !api_functions[slot].is_loaders;

        if (is_expected && !slots_has(platform, (enum api_slot)slot))
            strings_add(&missing, api_functions[slot].name);
    }
    return strings_join(&missing, " ", SIZE_MAX);
}

static void examine_device(const struct icd_platform *platform, cl_device_id device)
{
    helper_tell((struct probe_message){
        .kind = PROBE_DEVICE,
        .fields = {device_name(platform, device), device_type(platform, device),
                   device_identity(platform, device)},
    });

    helper_tell((struct probe_message){.kind = PROBE_DETAILS,
                                       .number = device_vendor(platform, device),
                                       .fields = {device_driver_version(platform, device)}});

    struct kernel_result result = test_kernel_run(platform, device, tell_stage);
    helper_tell((struct probe_message){
        .kind = PROBE_KERNEL, .number = result.counts_as_working, .fields = {result.words}});
}

static void examine_platform(const struct icd_platform *platform)
{
    cl_uint count;

    helper_tell((struct probe_message){
        .kind = PROBE_PLATFORM,
        .fields = {platform->name, platform->version_text, missing_functions(platform)},
    });
    tell_stage("listing its devices");

    cl_device_id *devices = keep(devices_list(platform, &count));
    for (cl_uint i = 0; i < count; i++)
        examine_device(platform, devices[i]);
}

static void examine_driver(const struct candidate *candidate)
{
    const struct driver_options options = {.assume_icd = true};
    uint64_t start = os_clock_ns();
    size_t count;

    tell_stage("loading");
    admit_driver(candidate, &options);
    admit_finish(&options);

    struct icd_platform **platforms = roster_list(&count);
    struct probe_message loaded = {.kind = PROBE_LOADED,
                                   .number = (unsigned long)((os_clock_ns() - start) / 1000000)};
    if (count)
        loaded.fields[0] = platforms[0]->driver->path;
    helper_tell(loaded);
    for (size_t i = 0; i < count; i++)
        examine_platform(platforms[i]);
}

static void examine_with_signals(const struct candidate *candidate)
{
    char names[256];
    struct text text = TEXT_IN(names);
    struct os_signals before;

    watchers_set_handlers();
    os_signals_note(&before);
    examine_driver(candidate);
    os_signals_add_changed(&before, &text);
    if (text.length)
        helper_tell((struct probe_message){.kind = PROBE_REPORT,
                                           .number = REPORT_SIGNALS_CHANGED,
                                           .fields = {candidate->library, text_string(&text)}});
}

/* Asks another loader what a program would. */
static void examine_loader(const char *path)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    enum os_load_fault fault;
    struct cause cause;
    cl_uint count = 0;

    tell_stage("listing its platforms");

    struct os_library *loader = os_library_open(path, &fault, &cause);
    if (!loader)
        return;

    api_clGetPlatformIDs list = (api_clGetPlatformIDs)os_library_symbol(loader, "clGetPlatformIDs");
    api_clGetPlatformInfo ask =
        (api_clGetPlatformInfo)os_library_symbol(loader, "clGetPlatformInfo");
    if (!list || !ask || list(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        char name[1024] = "";

        ask(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        helper_tell((struct probe_message){.kind = PROBE_PLATFORM, .fields = {name}});
    }
}

/* A cached kernel would prove less, and the doctor should leave nothing behind. */
static void switch_caches_off(void)
{
    for (const struct vendor *vendor = vendors_known; vendor->icd; vendor++) {
        if (vendor->cache_off[0])
            os_program_set(vendor->cache_off[0], vendor->cache_off[1]);
    }
}

int command_examine(char **args)
{
    if (!args[0] || !args[1] || !args[2])
        return usage_error("examine is for the doctor's own use");
    if (strcmp(args[0], "program") == 0) {
        watchers_watch_program((int)strtol(args[1], NULL, 10));
        return command_run(args + 2);
    }
    switch_caches_off();
    os_program_join_streams();
    if (strcmp(args[0], "loader") == 0)
        helper_begin(NULL);
    else
        helper_begin(own_loader());
    report_listen(REPORT_INFO, tell_report);

    struct candidates list = helper_read_drivers(args + 1);
    if (strcmp(args[0], "together") == 0) {
        helper_try_together(&list);
    } else if (strcmp(args[0], "layer") == 0) {
        tell_stage("starting");
        layers_start(&list, &stubs_table, false);
    } else if (strcmp(args[0], "loader") == 0) {
        examine_loader(list.items[0].library);
    } else if (strcmp(args[0], "watched") == 0) {
        tell_stage("loading");
        watchers_watch_trial();
        examine_driver(&list.items[0]);
        _Exit(EXIT_SUCCESS);
    } else {
        examine_with_signals(&list.items[0]);
    }
    helper_finish();
}
