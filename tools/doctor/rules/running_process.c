#include "running_process.h"

#include "os_path.h"

void running_process_check_files(const struct process_opencl *process, const char *name)
{
    struct finding finding = {.code = "opencl_not_started", .subject = name};

    for (size_t i = 0; i < process->replaced.count; i++)
        findings_add((struct finding){
            .code = "replaced_since_start",
            .subject = process->replaced.items[i],
            .cause = "it has been replaced or removed since the process loaded it",
            .remedy = "Restart the process",
        });
    if (!process->loaders_mapped) {
        finding.cause = "it has no loader mapped";
    } else if (!process->drivers.count) {
        finding.cause = "it has no driver mapped";
    } else if (process->loaders_mapped > 1) {
        finding.code = "several_loaders";
        finding.cause = "it has several loaders mapped, as under clshim run";
        finding.needs_no_action = true;
    }
    if (finding.cause)
        findings_add(finding);
}

void running_process_check_adoption(const struct adoption *adoption, const char *name)
{
    const char *list = strings_join(&adoption->left_out, ", ", SIZE_MAX);
    struct finding finding = {
        .code = "not_checked",
        .subject = name,
        .cause = format("the drivers were tried without its %s, which could not be taken on", list),
        .remedy = "On Linux, root can do that for any process that is not set-id",
    };

    if (!adoption->allows_trials)
        finding.cause = format("no driver was tried, since its %s could not be taken on", list);
    if (adoption->left_out.count)
        findings_add(finding);
}

static bool has_open(const struct process_opencl *process, const char *pattern)
{
    for (size_t i = 0; i < process->open_nodes.count; i++) {
        if (list_matches(pattern, process->open_nodes.items[i]))
            return true;
    }
    return false;
}

/* Of each kind of node that the process has none of open, those that are younger than it. */
static struct strings late_nodes(const struct process_opencl *process, const char *patterns)
{
    char *rest = format("%s", patterns);
    struct strings late = {0};

    for (const char *pattern; (pattern = text_next_item(&rest));) {
        struct strings nodes = barrier_check_nodes(pattern).present;

        for (size_t i = 0; i < nodes.count && !has_open(process, pattern); i++) {
            if (process_opencl_predates(process, nodes.items[i]))
                strings_add(&late, nodes.items[i]);
        }
    }
    return late;
}

static bool has_mapped(const struct process_opencl *process, const struct tried_driver *driver)
{
    for (size_t i = 0; i < process->drivers.count; i++) {
        if (strcmp(os_path_name(process->drivers.items[i]), os_path_name(driver->file)) == 0)
            return true;
    }
    return false;
}

/* Drivers keep their GPU's nodes open, so the process did not get what the trial did. */
static void add_not_open(const struct strings *policies, bool is_mapped,
                         const struct tried_driver *driver, const char *name)
{
    struct finding finding = {
        .is_problem = policies->count && is_mapped,
        .code = "device_not_open",
        .subject = name,
        .cause = format("it has no GPU's node open, though %s gets one in a trial as its user",
                        driver->candidate->name),
        .remedy = "If it should be using the GPU, restart it. If that does not help, start it "
                  "under clshim doctor --run",
    };

    if (policies->count) {
        finding.cause = format("%s. So a policy may refuse it; the trial ran without its %s",
                               finding.cause, strings_join(policies, " and ", SIZE_MAX));
        finding.remedy = "Allow the GPU's nodes there, as DeviceAllow does for a service. Started "
                         "under clshim doctor --run, it shows which node is refused";
    }
    findings_add(finding);
}

static void check_gpu_driver(const struct process_opencl *process, const struct strings *policies,
                             const struct tried_driver *driver, const char *name)
{
    const char *patterns = vendors_gpu_nodes;

    if (driver->vendor && driver->vendor->nodes)
        patterns = driver->vendor->nodes;
    else if (has_open(process, patterns))
        return;

    struct strings late = late_nodes(process, patterns);
    if (late.count)
        findings_add((struct finding){
            .is_problem = true,
            .code = "device_came_late",
            .subject = name,
            .cause = format(
                "it has no device of %s, since it started before %s appeared or became usable",
                driver->candidate->name, strings_join(&late, " and ", 4)),
            .remedy = "Restart it, and have it start after the GPU's nodes in future",
        });
    else if (barrier_check_nodes(patterns).present.count && !has_open(process, patterns) &&
             (has_mapped(process, driver) || policies->count))
        add_not_open(policies, has_mapped(process, driver), driver, name);
}

void running_process_check_devices(const struct situation *situation,
                                   const struct process_opencl *process,
                                   const struct strings *policies, const char *name)
{
    for (size_t i = 0; i < situation->drivers.count && process->loaders_mapped; i++) {
        const struct tried_driver *driver = &situation->drivers.items[i];

        if (!trial_working_devices(&driver->trial))
            continue;
        if (!has_mapped(process, driver) &&
            (process_opencl_predates(process, driver->candidate->source) ||
             process_opencl_predates(process, driver->file)))
            findings_add((struct finding){
                .is_problem = true,
                .code = "driver_came_late",
                .subject = name,
                .cause = format("it has not loaded %s, which was installed after it started",
                                driver->candidate->name),
                .remedy = "Restart it",
            });
        else if (trial_has_gpu(&driver->trial))
            check_gpu_driver(process, policies, driver, name);
    }
}

static const char *difference_words(const struct difference *difference)
{
    if (!difference->theirs)
        return format("%s: none, where this command has %s", difference->aspect, difference->ours);
    if (!difference->ours)
        return format("%s: %s", difference->aspect, difference->theirs);
    return format("%s: %s, where this command has %s", difference->aspect, difference->theirs,
                  difference->ours);
}

void running_process_check_differences(const char *subject, const struct differences *differences,
                                       bool needs_no_action)
{
    struct strings parts = {0};

    for (size_t i = 0; i < differences->count; i++)
        strings_add(&parts, difference_words(&differences->items[i]));
    if (parts.count)
        findings_add((struct finding){
            .needs_no_action = needs_no_action,
            .code = "circumstances_differ",
            .subject = subject,
            .cause =
                format("it runs in other circumstances: %s", strings_join(&parts, "; ", SIZE_MAX)),
        });
}
