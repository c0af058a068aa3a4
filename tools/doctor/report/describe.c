#include "describe.h"

#include "api.h"

#include <limits.h>

static struct map facts_of_drivers;

const char *describe_gpu(const struct gpu *gpu)
{
    const struct vendor *vendor = vendors_of_gpu(gpu->maker, gpu->module);
    const char *name = format("GPU %s", gpu->place);
    struct strings details = {0};

    if (vendor && vendor->maker)
        name = format("%s %s", vendor->maker, name);
    if (gpu->maker && gpu->model)
        strings_add(&details, format("%04x:%04x", gpu->maker, gpu->model));
    if (gpu->module && *gpu->module)
        strings_add(&details, format("module %s", gpu->module));
    else if (gpu->module)
        strings_add(&details, "no kernel module");
    if (!details.count)
        return name;
    return format("%s (%s)", name, strings_join(&details, ", ", SIZE_MAX));
}

void describe_machine(void)
{
    const struct machine *machine = machine_get();
    struct fact *system = fact_add(facts_root(), "system", FACT_OBJECT);

    fact_text(system, "clshim", CLSHIM_VERSION);
    fact_text(system, "os", machine->os);
    fact_text(system, "kernel", machine->kernel);
    fact_flag(system, "wsl", machine->is_wsl);
    fact_text(system, "sandbox", sandboxes_known[machine->sandbox].code);
    fact_flag(system, "lists_all_gpus", machine->lists_all_gpus);
    fact_add(system, "gpus", FACT_LIST);
    for (const struct gpu *gpu = machine->gpus; gpu; gpu = gpu->next) {
        struct fact *fact = fact_append(system, "gpus");

        fact_text(fact, "name", describe_gpu(gpu));
        fact_literal(fact, "vendor_id", format("%u", gpu->maker));
        fact_literal(fact, "device_id", format("%u", gpu->model));
        fact_text(fact, "module", gpu->module);
    }
}

static void add_setting(const char *name, const char *value, const char *place)
{
    struct fact *fact = fact_append(facts_root(), "settings");

    if (!place)
        place = "the environment";
    fact_text(fact, "name", name);
    fact_text(fact, "value", value);
    fact_text(fact, "origin", place);
}

void describe_variable(const char *name, const char *value)
{
    add_setting(name, value, NULL);
}

void describe_settings(const struct settings *settings)
{
    for (size_t id = 0; id < SETTING_COUNT; id++) {
        const struct setting *setting = &settings->of[id];

        /* Nearly everyone has TERM. */
        for (size_t i = 0; id != SETTING_TERM && i < setting->origin_count; i++)
            add_setting(settings_definitions[id].variable, setting->origins[i].text,
                        setting->origins[i].place);
    }
}

struct strings describe_lacks(const struct binary *loader, int newest)
{
    struct strings lacks = {0};

    for (size_t slot = 0; slot < API_SLOT_COUNT; slot++) {
        int number = api_functions[slot].version;
        const char *version = format("%d.%d", number / 100, number % 100 / 10);

        if (api_functions[slot].is_extension || number > newest || strings_have(&lacks, version))
            continue;
        if (!strings_have(&loader->exports, api_functions[slot].name))
            strings_add(&lacks, version);
    }
    return lacks;
}

void describe_loader(const struct binary *loader, const char *why, bool wins)
{
    struct fact *fact = fact_append(facts_root(), "loaders");
    struct strings lacks = describe_lacks(loader, INT_MAX);

    fact_text(fact, "path", loader->path);
    fact_text(fact, "found_through", why);
    fact_text(fact, "maker", loader->maker);
    fact_text(fact, "architecture", binary_architecture(loader));
    fact_strings(fact, "lacks", &lacks);
    fact_flag(fact, "wins", wins);
}

void describe_differences(struct fact *parent, const struct differences *differences)
{
    fact_add(parent, "differences", FACT_LIST);
    for (size_t i = 0; i < differences->count; i++) {
        struct fact *fact = fact_append(parent, "differences");

        fact_text(fact, "aspect", differences->items[i].aspect);
        fact_text(fact, "theirs", differences->items[i].theirs);
        fact_text(fact, "ours", differences->items[i].ours);
    }
}

struct strings describe_signals(const struct trial *trial)
{
    const struct report *report = trial_report(trial, REPORT_SIGNALS_CHANGED);
    struct strings signals = {0};

    if (!report)
        return signals;

    char *rest = format("%s", report->cause);
    for (const char *name; (name = text_next_item(&rest));)
        strings_add(&signals, name);
    return signals;
}

static const char *verdict_of(const struct trial *trial, bool is_layer)
{
    if (trial->timed_out)
        return "hangs";
    if (trial->failure)
        return "crashes";
    if (trial_working_devices(trial))
        return "works";
    if (trial_was_refused(trial) || trial->device_count)
        return "broken";
    if (is_layer)
        return "works";
    return "no devices";
}

static struct fact *add_library(const char *list, const struct candidate *library,
                                const char *verdict)
{
    struct fact *fact = fact_append(facts_root(), list);

    fact_text(fact, "name", library->name);
    fact_text(fact, "source", library->source);
    fact_text(fact, "library", library->library);
    fact_text(fact, "verdict", verdict);
    return fact;
}

static void add_device(struct fact *platform, const struct trial_device *device)
{
    struct fact *fact = fact_append(platform, "devices");

    fact_text(fact, "name", device->name);
    fact_text(fact, "type", device->type);
    fact_text(fact, "identity", device->identity);
    fact_text(fact, "kernel", device->kernel);
    if (device->driver_version) {
        fact_literal(fact, "vendor_id", format("%lu", device->vendor_id));
        fact_text(fact, "driver_version", device->driver_version);
    }
    if (device->kernel)
        fact_flag(fact, "works", device->works);
}

static void add_isolation(struct fact *driver, const struct report *report)
{
    if (report->kind == REPORT_ISOLATED)
        fact_text(driver, "isolated", report->cause);
    if (report->kind == REPORT_NOT_ISOLATED && !*fact_get(driver, "not_isolated"))
        fact_text(driver, "not_isolated", report->cause);
}

static void add_trial(struct fact *driver, const struct trial *trial)
{
    struct strings signals = describe_signals(trial);
    size_t next_device = 0;

    if (trial->has_loaded) {
        fact_text(driver, "path", trial->path);
        fact_literal(driver, "load_ms", format("%lu", trial->load_ms));
    }
    for (size_t i = 0; i < trial->platform_count; i++) {
        struct fact *platform = fact_append(driver, "platforms");

        fact_text(platform, "name", trial->platforms[i].name);
        fact_text(platform, "version", trial->platforms[i].version);
        fact_strings(platform, "missing_functions", &trial->platforms[i].missing_functions);
        fact_add(platform, "devices", FACT_LIST);
        while (next_device < trial->device_count && trial->devices[next_device].platform == i)
            add_device(platform, &trial->devices[next_device++]);
    }
    if (signals.count)
        fact_strings(driver, "changes_signals", &signals);
    for (size_t i = 0; i < trial->report_count; i++)
        add_isolation(driver, &trial->reports[i].record);
}

void describe_drivers(const struct tried_drivers *drivers, const struct joint_trials *together)
{
    for (size_t i = 0; i < drivers->count; i++) {
        const struct tried_driver *driver = &drivers->items[i];
        struct fact *fact =
            add_library("drivers", driver->candidate, verdict_of(&driver->trial, false));

        add_trial(fact, &driver->trial);
        map_put(&facts_of_drivers, driver, fact);
        for (size_t k = 0; k < together->report_count; k++) {
            if (together->reports[k].library == i)
                add_isolation(fact, &together->reports[k].record);
        }
    }
    for (size_t i = 0; i < drivers->repeated_count; i++)
        describe_untried_driver(drivers->repeated[i].candidate, "duplicate");
}

void describe_untried_driver(const struct candidate *driver, const char *verdict)
{
    add_library("drivers", driver, verdict);
}

void describe_layer(const struct candidate *layer, const struct trial *trial)
{
    add_library("layers", layer, verdict_of(trial, true));
}

void describe_driver_in_program(const struct tried_driver *driver, const char *fate)
{
    fact_text(map_get(&facts_of_drivers, driver), "in_program", fate);
}

void describe_scope(const char *examined)
{
    fact_text(facts_root(), "examined", examined);
}
