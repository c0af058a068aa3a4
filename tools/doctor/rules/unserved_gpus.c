#include "unserved_gpus.h"

#include "doctor/knowledge/gpu_models.h"
#include "doctor/report/describe.h"
#include "hardware.h"

static const struct tried_driver *driver_of(const struct vendor *vendor,
                                            const struct tried_drivers *drivers)
{
    for (size_t i = 0; i < drivers->count; i++) {
        if (drivers->items[i].vendor == vendor)
            return &drivers->items[i];
    }
    return NULL;
}

static bool is_registered(const struct vendor *vendor, const struct candidates *registered)
{
    for (size_t i = 0; i < registered->count; i++) {
        if (vendors_of_library(registered->items[i].library) == vendor)
            return true;
    }
    return false;
}

static const char *advice_to_install(const struct vendor *vendor)
{
    const char *advice = format("To use it, install %s", vendor->title);
    const char *package = machine_package_for(vendor);

    if (vendor->page)
        advice = format("%s, from %s", advice, vendor->page);
    if (package)
        return format("%s or as the package %s", advice, package);
    return advice;
}

static const char *advice_without_driver(const struct vendor *vendor, const struct gpu *gpu)
{
    enum sandbox sandbox = machine_get()->sandbox;
    struct model_misfit misfit = gpu_models_misfit(gpu->maker, gpu->model, "");

    if (machine_get()->is_wsl && vendor->for_wsl)
        return vendor->for_wsl;
    if (sandbox == SANDBOX_CONTAINER && vendor->for_container_library)
        return vendor->for_container_library;
    if (sandbox == SANDBOX_CONTAINER && barrier_check_nodes(vendor->nodes).missing.count)
        return format("%s. %s", advice_to_install(vendor), hardware_advice_for_nodes(vendor));
    if (sandbox && sandbox != SANDBOX_CONTAINER)
        return sandboxes_known[sandbox].advice;
    if (misfit.is_certain)
        return format("For %s, it %s. %s", vendor->title, misfit.cause, misfit.advice);
    if (misfit.cause)
        return format("%s. But it %s. %s", advice_to_install(vendor), misfit.cause, misfit.advice);
    if (gpu->module && list_matches(vendor->other_modules, gpu->module))
        return vendor->for_other_module;
    return advice_to_install(vendor);
}

/* A machine keeps a GPU for a virtual one, and a sandbox is given only some, on purpose. */
static bool is_withheld(const struct situation *situation, const struct vendor *vendor,
                        const struct gpu *gpu)
{
    bool has_another = false;

    for (size_t i = 0; i < situation->drivers.count; i++)
        has_another |= trial_has_gpu(&situation->drivers.items[i].trial);
    if (gpu->module && text_starts_with(gpu->module, "vfio"))
        return true;
    return has_another && machine_get()->sandbox &&
           !barrier_check_nodes(vendor->nodes).present.count;
}

static void add_unserved(const struct situation *situation, const struct vendor *vendor,
                         const struct gpu *gpu)
{
    const struct tried_driver *driver = driver_of(vendor, &situation->drivers);
    struct finding finding = {
        .needs_no_action = is_withheld(situation, vendor, gpu),
        .code = "gpu_unserved",
        .subject = describe_gpu(gpu),
        .cause = "it is present, and no driver offers it",
    };

    for (size_t i = 0; i < situation->drivers.count && !driver; i++) {
        if (situation->drivers.items[i].cure.gives_gpu)
            driver = &situation->drivers.items[i];
    }
    if (driver)
        finding.remedy = format("See what is said of %s", driver->candidate->name);
    else if (is_registered(vendor, &situation->registered->all))
        finding.remedy = "Its driver is registered, and a setting switches that off";
    else
        finding.remedy = advice_without_driver(vendor, gpu);
    findings_add(finding);
}

static void check_that_one_works(const struct situation *situation)
{
    const struct machine *machine = machine_get();
    const struct sandbox_facts *sandbox = &sandboxes_known[machine->sandbox];
    struct finding finding = {
        .is_problem = true,
        .code = "no_working_device",
        .subject = "OpenCL",
        .cause = "no device works",
        .remedy = "Follow the other advice here",
    };

    if (tried_drivers_working_devices(&situation->drivers))
        return;
    if (!situation->drivers.count)
        finding.cause = "no driver is registered and switched on";
    if (!machine->gpus)
        finding.remedy = "Follow any other advice here, or install your device's OpenCL driver, or "
                         "PoCL for the CPU, from https://portablecl.org";
    findings_add(finding);

    /* What a container lacks for a GPU that can be seen has been said of that GPU. */
    if (!sandbox->code ||
        (machine->sandbox == SANDBOX_CONTAINER && (machine->gpus || situation->drivers.count)))
        return;
    findings_add((struct finding){
        .code = "sandbox",
        .subject = "OpenCL",
        .cause =
            format("this is %s, which has the host's drivers and GPUs only if it is given them",
                   sandbox->name),
        .remedy = sandbox->advice,
    });
}

void unserved_gpus_check(const struct situation *situation)
{
    for (const struct gpu *gpu = machine_get()->gpus; gpu; gpu = gpu->next) {
        const struct vendor *vendor = vendors_of_gpu(gpu->maker, gpu->module);

        if (vendor && !hardware_is_offered(gpu, &situation->drivers))
            add_unserved(situation, vendor, gpu);
    }
    check_that_one_works(situation);
}

bool unserved_gpus_want_driver(const struct situation *situation)
{
    const struct registered *registered = situation->registered;

    for (const struct gpu *gpu = machine_get()->gpus; gpu; gpu = gpu->next) {
        const struct vendor *vendor = vendors_of_gpu(gpu->maker, gpu->module);

        if (vendor && !hardware_is_offered(gpu, &situation->drivers) &&
            !is_registered(vendor, &registered->all))
            return true;
    }
    return !tried_drivers_working_devices(&situation->drivers) && !registered->by_default.count;
}
