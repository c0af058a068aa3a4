#include "hardware.h"

#include "common/files.h"
#include "common/remedies/remedy.h"
#include "doctor/evidence/nodes.h"
#include "os_path.h"

#include <stdlib.h>

static const char *name_of(const struct gpu *gpu)
{
    const struct vendor *vendor = knowledge_of_gpu(gpu);
    struct strings details = {0};

    if (gpu->maker && gpu->model)
        strings_add(&details, format("%04x:%04x", gpu->maker, gpu->model));
    if (gpu->module)
        strings_add(&details, *gpu->module ? format("module %s", gpu->module) : "no kernel module");
    return format("%s%sGPU %s%s", vendor && vendor->maker ? vendor->maker : "",
                  vendor && vendor->maker ? " " : "", gpu->place,
                  details.count ? format(" (%s)", strings_join(&details, ", ", SIZE_MAX)) : "");
}

/* A GPU whose driver does not say who made it may be any. */
static bool is_offered(const struct gpu *gpu, const struct tried_drivers *patients)
{
    for (size_t i = 0; i < patients->count; i++) {
        const struct tried_driver *patient = &patients->items[i];

        for (const struct fact *device = NULL; (device = tried_next_device(patient, device));) {
            unsigned long maker = strtoul(fact_get(device, "vendor_id"), NULL, 10);

            if (!maker && patient->vendor)
                maker = patient->vendor->pci;
            if (strcmp(fact_get(device, "type"), "cpu") != 0 &&
                (!maker || !gpu->maker || maker == gpu->maker))
                return true;
        }
    }
    return false;
}

static bool serves(const struct vendor *vendor, const struct gpu *gpu)
{
    return knowledge_of_gpu(gpu) == vendor || (vendor->serves_any_gpu && knowledge_of_gpu(gpu));
}

static bool check_access(const char *path)
{
    struct node_access access = nodes_access(path);
    struct finding finding = {
        .is_problem = true,
        .code = "device_node",
        .subject = path,
        .cause = "this user may not open it, so drivers do not see the GPU",
        .remedy = "Open it up; a udev rule makes that last",
        .command = format("sudo chmod a+rw %s", remedy_quote(path)),
    };

    if (access.group) {
        finding.remedy = format("Join the group %s, and log in again", access.group);
        finding.command =
            format("sudo usermod -aG %s %s", remedy_quote(access.group), remedy_quote(access.user));
    }
    if (access.is_barred)
        findings_add(finding);
    return access.is_barred;
}

/* Returns whether any node of the list is barred. `missing` gets the patterns that have none. */
static bool check_nodes(const char *list, struct strings *missing)
{
    char *rest = format("%s", list && nodes_are_used ? list : "");
    bool is_barred = false;

    for (const char *pattern; (pattern = text_next_item(&rest));) {
        struct strings nodes = paths_matching(pattern);

        if (!nodes.count)
            strings_add(missing, pattern);
        for (size_t i = 0; i < nodes.count; i++)
            is_barred |= check_access(nodes.items[i]);
    }
    return is_barred;
}

static const char *advice_for_nodes(const struct vendor *vendor)
{
    enum sandbox sandbox = machine_get()->sandbox;

    if (sandbox == SANDBOX_CONTAINER && vendor->for_nodes && vendor->for_container)
        return format("%s. Outside it: %s", vendor->for_container, vendor->for_nodes);
    if (sandbox == SANDBOX_CONTAINER && vendor->for_container)
        return vendor->for_container;
    return sandbox ? knowledge_sandboxes[sandbox].advice : vendor->for_nodes;
}

/* Fills in the code, cause and remedy, if the kernel's side of the driver is not what it needs. */
static void check_kernel(const struct tried_driver *patient, const struct gpu *gpu,
                         const struct strings *missing, struct finding *finding)
{
    const struct vendor *vendor = patient->vendor;
    const char *loaded = vendor->matches_module ? machine_module_version(vendor->modules) : NULL;
    const char *version = strstr(os_path_name(patient->file), ".so.");

    if (gpu->module && !list_matches(vendor->modules, gpu->module)) {
        finding->code = "kernel_module";
        finding->cause =
            format("it needs the kernel module %s for the %s", vendor->modules, name_of(gpu));
        finding->remedy = "Install that module for this kernel, and restart. dmesg says why one "
                          "does not load, as when Secure Boot refuses it";
    } else if (loaded && version && strchr(version + 4, '.') && strcmp(version + 4, loaded) != 0) {
        finding->code = "kernel_module_version";
        finding->cause =
            format("the library is version %s, and the kernel module that is loaded is %s",
                   version + 4, loaded);
        finding->remedy = "Restart if the driver was just updated, or else install the two at one "
                          "version. A container must take the host's library, and bring none";
    } else if (missing->count) {
        finding->code = "device_node_missing";
        finding->cause = format("the machine has the %s, but there is no %s", name_of(gpu),
                                strings_join(missing, " or ", SIZE_MAX));
        finding->remedy = advice_for_nodes(vendor);
    }
}

static enum hardware explain_gpu(const struct tried_driver *patient, const struct gpu *gpu,
                                 const struct tried_drivers *patients)
{
    struct finding finding = {.is_problem = !is_offered(gpu, patients),
                              .subject = patient->trial.name};
    struct strings missing = {0};
    bool is_barred = check_nodes(patient->vendor->nodes, &missing);

    check_kernel(patient, gpu, &missing, &finding);
    if (finding.code)
        findings_add(finding);
    return finding.code || is_barred ? HARDWARE_AT_FAULT : HARDWARE_PRESENT;
}

enum hardware hardware_explain(const struct tried_driver *patient,
                               const struct tried_drivers *patients)
{
    const struct machine *machine = machine_get();
    const struct vendor *vendor = patient->vendor;
    const struct gpu *gpu = machine->gpus;

    if (vendor && vendor->for_wsl && machine->is_wsl) {
        findings_add((struct finding){
            .code = "wsl",
            .subject = patient->trial.name,
            .cause = "this is WSL, where it offers no platform",
            .remedy = vendor->for_wsl,
        });
        return HARDWARE_AT_FAULT;
    }
    while (vendor && gpu && !serves(vendor, gpu))
        gpu = gpu->next;
    if (vendor && vendor->maker && gpu)
        return explain_gpu(patient, gpu, patients);
    if (vendor && !gpu && machine->lists_all_gpus && (vendor->pci || vendor->serves_any_gpu))
        return HARDWARE_ABSENT;
    if (vendor && !vendor->maker && !vendor->serves_any_gpu)
        return HARDWARE_UNKNOWN;

    const char *any = "/dev/dri/renderD*, /dev/kfd, /dev/nvidia?, /dev/nvidiactl, /dev/nvidia-uvm, "
                      "/dev/mali?, /dev/dxg";
    return check_nodes(any, &(struct strings){0}) ? HARDWARE_AT_FAULT : HARDWARE_UNKNOWN;
}

/* The driver of that vendor among those tried, or NULL. */
static const struct tried_driver *patient_of(const struct vendor *vendor,
                                             const struct tried_drivers *patients)
{
    for (size_t i = 0; i < patients->count; i++) {
        if (patients->items[i].vendor == vendor)
            return &patients->items[i];
    }
    return NULL;
}

static bool is_registered(const struct vendor *vendor, const struct candidates *registered)
{
    for (size_t i = 0; i < registered->count; i++) {
        if (knowledge_of_library(registered->items[i].library) == vendor)
            return true;
    }
    return false;
}

static const char *advice_for_gpu(const struct vendor *vendor, const struct tried_driver *patient,
                                  const struct candidates *registered)
{
    enum distribution distribution = machine_get()->distribution;
    const char *package = distribution < DISTRIBUTION_OTHER ? vendor->packages[distribution] : NULL;

    if (patient && patient->trial.is_unexplained && vendor->for_unserved)
        return format("%s may not support this model. %s", patient->trial.name,
                      vendor->for_unserved);
    if (patient)
        return format("See what is said of %s", patient->trial.name);
    if (is_registered(vendor, registered))
        return "Its driver is registered, and a setting switches that off";
    return package ? format("To use it, install the package %s", package)
                   : "To use it, install its maker's OpenCL driver";
}

void hardware_check_gpus(const struct tried_drivers *patients, const struct candidates *registered)
{
    for (const struct gpu *gpu = machine_get()->gpus; gpu; gpu = gpu->next) {
        const struct vendor *vendor = knowledge_of_gpu(gpu);

        if (!vendor || is_offered(gpu, patients))
            continue;
        findings_add((struct finding){
            .code = "gpu_unserved",
            .subject = name_of(gpu),
            .cause = "it is present, and no driver offers it",
            .remedy = advice_for_gpu(vendor, patient_of(vendor, patients), registered),
        });
    }
}

void hardware_note_sandbox(void)
{
    const struct sandbox_facts *sandbox = &knowledge_sandboxes[machine_get()->sandbox];

    if (sandbox->code)
        findings_add((struct finding){
            .code = "sandbox",
            .subject = "OpenCL",
            .cause =
                format("this is %s, which has the host's drivers and GPUs only if it is given them",
                       sandbox->name),
            .remedy = sandbox->advice,
        });
}

void hardware_describe(void)
{
    const struct machine *machine = machine_get();
    struct fact *system = fact_add(facts_root(), "system", FACT_OBJECT);

    fact_text(system, "clshim", CLSHIM_VERSION);
    fact_text(system, "os", machine->os);
    fact_text(system, "kernel", machine->kernel);
    fact_flag(system, "wsl", machine->is_wsl);
    fact_text(system, "sandbox", knowledge_sandboxes[machine->sandbox].code);
    fact_flag(system, "lists_all_gpus", machine->lists_all_gpus);
    fact_add(system, "gpus", FACT_LIST);
    for (const struct gpu *gpu = machine->gpus; gpu; gpu = gpu->next) {
        struct fact *fact = fact_append(system, "gpus");

        fact_text(fact, "name", name_of(gpu));
        fact_literal(fact, "vendor_id", format("%u", gpu->maker));
        fact_literal(fact, "device_id", format("%u", gpu->model));
        fact_text(fact, "module", gpu->module);
    }
}
