#include "hardware.h"

#include "doctor/knowledge/gpu_models.h"
#include "doctor/report/describe.h"
#include "os_path.h"
#include "refusals.h"

/* A GPU whose driver does not say who made it may be any. */
bool hardware_is_in_trial(const struct gpu *gpu, const struct trial *trial,
                          const struct vendor *vendor)
{
    for (size_t i = 0; i < trial->device_count; i++) {
        unsigned long maker = trial->devices[i].vendor_id;

        if (!maker && vendor)
            maker = vendor->pci;
        if (strcmp(trial->devices[i].type, "cpu") != 0 &&
            (!maker || !gpu->maker || maker == gpu->maker))
            return true;
    }
    return false;
}

bool hardware_is_offered(const struct gpu *gpu, const struct tried_drivers *drivers)
{
    for (size_t i = 0; i < drivers->count; i++) {
        if (hardware_is_in_trial(gpu, &drivers->items[i].trial, drivers->items[i].vendor))
            return true;
    }
    return false;
}

bool hardware_has_idle_gpu(const struct tried_drivers *drivers)
{
    for (const struct gpu *gpu = machine_get()->gpus; gpu; gpu = gpu->next) {
        if (vendors_of_gpu(gpu->maker, gpu->module) && !hardware_is_offered(gpu, drivers))
            return true;
    }
    return false;
}

static bool has_module_of(const struct gpu *gpu, const char *modules)
{
    return gpu->module && list_matches(modules, gpu->module);
}

static bool serves(const struct vendor *vendor, const struct gpu *gpu)
{
    const struct vendor *own = vendors_of_gpu(gpu->maker, gpu->module);

    return own == vendor || (own && vendor->serves_any_gpu) ||
           has_module_of(gpu, vendor->other_modules);
}

/* Of the GPUs that it might serve, one that has the right module if there is such. */
static const struct gpu *gpu_for(const struct vendor *vendor)
{
    const struct gpu *found = NULL;

    for (const struct gpu *gpu = machine_get()->gpus; gpu; gpu = gpu->next) {
        if (!serves(vendor, gpu))
            continue;
        if (has_module_of(gpu, vendor->modules))
            return gpu;
        if (!found)
            found = gpu;
    }
    return found;
}

static bool add_barred(const struct nodes *nodes)
{
    for (size_t i = 0; i < nodes->barred_count; i++)
        findings_add(refusals_of_node(&nodes->barred[i]));
    return nodes->barred_count > 0;
}

const char *hardware_advice_for_nodes(const struct vendor *vendor)
{
    enum sandbox sandbox = machine_get()->sandbox;

    if (sandbox == SANDBOX_CONTAINER && vendor->for_container_nodes) {
        if (!vendor->for_nodes)
            return vendor->for_container_nodes;
        return format("%s. If the host lacks it too: %s", vendor->for_container_nodes,
                      vendor->for_nodes);
    }
    if (sandbox)
        return sandboxes_known[sandbox].advice;

    if (machine_has_hidden_nodes())
        return "The kernel has the GPU, and this process's /dev does not show it. For a service, "
               "switch PrivateDevices off";
    return vendor->for_nodes;
}

static void check_module(const struct vendor *vendor, const struct gpu *gpu,
                         struct finding *finding)
{
    if (!gpu->module || has_module_of(gpu, vendor->modules))
        return;
    finding->code = "kernel_module";
    finding->cause =
        format("it needs the kernel module %s for the %s", vendor->modules, describe_gpu(gpu));
    if (has_module_of(gpu, "vfio*, pci-stub"))
        finding->remedy =
            "That module keeps the GPU for a virtual machine. Release it, or use it there";
    else if (has_module_of(gpu, vendor->other_modules))
        finding->remedy = vendor->for_other_module;
    else if (machine_get()->sandbox)
        finding->remedy = "Load that module on the host";
    else if (!*gpu->module && machine_module_version(vendor->modules))
        finding->remedy = "That module is loaded, and has not taken this GPU. dmesg says why, as "
                          "when it is too old or too new for it";
    else
        finding->remedy = "Install that module for this kernel, and restart. dmesg says why one "
                          "does not load, as when Secure Boot refuses it";
}

static void check_module_version(const struct tried_driver *driver, struct finding *finding)
{
    const char *name = os_path_name(driver->file);

    if (!driver->vendor->matches_module || !text_matches("*.so.*.*", name))
        return;

    const char *version = strstr(name, ".so.") + strlen(".so.");
    const char *loaded = machine_module_version(driver->vendor->modules);
    if (!loaded || strcmp(version, loaded) == 0)
        return;
    finding->code = "kernel_module_version";
    finding->cause = format("the library is version %s, and the kernel module that is loaded is %s",
                            version, loaded);
    finding->remedy =
        "Restart if the driver was just updated, or else install the two at one version";
    if (machine_get()->sandbox == SANDBOX_CONTAINER)
        finding->remedy =
            format("Remove it from the image. %s", driver->vendor->for_container_library);
    else if (machine_get()->sandbox)
        finding->remedy = sandboxes_known[machine_get()->sandbox].advice;
}

static void check_model(const struct tried_driver *driver, const struct gpu *gpu, bool if_certain,
                        struct finding *finding)
{
    struct model_misfit misfit =
        gpu_models_misfit(gpu->maker, gpu->model, os_path_name(driver->file));

    if (!misfit.cause || misfit.is_certain != if_certain)
        return;
    finding->code = "gpu_unsupported";
    finding->cause = format("the %s %s", describe_gpu(gpu), misfit.cause);
    finding->remedy = misfit.advice;
}

static void check_nodes(const struct vendor *vendor, const struct gpu *gpu,
                        const struct nodes *nodes, struct finding *finding)
{
    if (!nodes->missing.count)
        return;
    finding->code = "device_node_missing";
    finding->cause = format("the machine has the %s, but there is no %s", describe_gpu(gpu),
                            strings_join(&nodes->missing, " or ", SIZE_MAX));
    finding->remedy = hardware_advice_for_nodes(vendor);
}

/* The deepest cause comes first, since each would also bring about those after it. */
static enum hardware explain_gpu(const struct situation *situation,
                                 const struct tried_driver *driver, const struct gpu *gpu)
{
    struct nodes nodes = barrier_check_nodes(driver->vendor->nodes);
    bool is_barred = add_barred(&nodes), is_offered = hardware_is_offered(gpu, &situation->drivers);
    struct finding finding = {.is_problem = !is_offered,
                              .needs_no_action = is_offered,
                              .subject = driver->candidate->name};

    check_model(driver, gpu, true, &finding);
    if (!finding.code)
        check_module(driver->vendor, gpu, &finding);
    if (!finding.code)
        check_module_version(driver, &finding);
    if (!finding.code)
        check_nodes(driver->vendor, gpu, &nodes, &finding);
    if (!finding.code && !is_barred && !refusals_first_firm(&driver->trial.misses) &&
        !misses_first(&driver->trial.misses, MISS_UNLOADABLE))
        check_model(driver, gpu, false, &finding);
    if (finding.code)
        findings_add(finding);
    if (finding.code || is_barred)
        return HARDWARE_AT_FAULT;
    return HARDWARE_PRESENT;
}

static enum hardware explain_by_any_node(void)
{
    struct nodes nodes = barrier_check_nodes(vendors_gpu_nodes);

    if (add_barred(&nodes))
        return HARDWARE_AT_FAULT;
    return HARDWARE_UNKNOWN;
}

enum hardware hardware_explain(const struct situation *situation, const struct tried_driver *driver)
{
    const struct vendor *vendor = driver->vendor;

    if (!vendor)
        return explain_by_any_node();
    if (vendor->for_wsl && machine_get()->is_wsl) {
        findings_add((struct finding){
            .code = "wsl",
            .subject = driver->candidate->name,
            .cause = "this is WSL, where it offers no platform",
            .remedy = vendor->for_wsl,
        });
        return HARDWARE_AT_FAULT;
    }

    const struct gpu *gpu = gpu_for(vendor);
    if (gpu && vendor->maker)
        return explain_gpu(situation, driver, gpu);
    if (!gpu && machine_get()->lists_all_gpus && (vendor->pci || vendor->serves_any_gpu))
        return HARDWARE_ABSENT;
    if (!vendor->maker && !vendor->serves_any_gpu)
        return HARDWARE_UNKNOWN;
    return explain_by_any_node();
}
