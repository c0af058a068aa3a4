#include "examine_process.h"

#include "command/drivers/default_loader.h"
#include "common/binaries/own_files.h"
#include "common/remedies/remedy.h"
#include "doctor/report/describe.h"
#include "doctor/rules/running_process.h"
#include "examine_drivers.h"

static void describe_process(unsigned long id, const struct process_opencl *process)
{
    struct fact *fact = fact_add(facts_root(), "process", FACT_OBJECT);

    fact_literal(fact, "pid", format("%lu", id));
    fact_add(fact, "drivers", FACT_LIST);
    for (size_t i = 0; i < process->drivers.count; i++)
        fact_text(fact_append(fact, "drivers"), "path", process->drivers.items[i]);
    describe_differences(fact, &process->differences);
    for (size_t i = 0; i < process->loader_count; i++)
        describe_loader(&process->loaders[i], "the process's memory", true);
}

static void describe_drivers_variables(void)
{
    struct strings variables = machine_variables();

    for (size_t i = 0; i < variables.count; i++) {
        const char *entry = variables.items[i];
        size_t length = strcspn(entry, "=");
        const char *name = format("%.*s", (int)length, entry);

        if (entry[length] &&
            (vendors_read_variable(name) || list_matches("LD_PRELOAD, LD_LIBRARY_PATH", name)))
            describe_variable(name, entry + length + 1);
    }
}

/* Returns whether its calls go to another loader than clshim. */
static bool adopt_its_loader(const struct process_opencl *process)
{
    const char *other = NULL;
    bool has_ours = false;

    for (size_t i = 0; i < process->loader_count; i++) {
        if (process->loaders[i].is_clshim)
            has_ours = true;
        else
            other = process->loaders[i].path;
    }
    if (other)
        default_loader_adopt_file(other);
    else
        default_loader_adopt();
    return !has_ours && (other || default_loader_foreign());
}

/* Its settings files are read as they are now, through the variables that it started with. */
static void examine_as_process(const struct process_opencl *process, const char *name,
                               const struct adoption *adoption)
{
    bool is_foreign = adopt_its_loader(process);
    struct situation situation = examine_drivers_begin();
    const struct candidates *drivers = &situation.registered->drivers;

    describe_drivers_variables();
    if (!adoption->allows_trials)
        return;
    if (is_foreign)
        drivers = &situation.registered->all;
    situation.loader_is_foreign = is_foreign;
    situation.is_of_process = true;
    trial_find_own_program();
    situation.drivers = tried_drivers_gather(drivers);
    running_process_check_devices(&situation, process, &adoption->policies, name);
    examine_drivers_judge(&situation, &situation.registered->all);

    const char *scope = format("as that process, %s", examine_drivers_scope(&situation));
    if (adoption->policies.count)
        scope = format("%s; its %s could not be taken on", scope,
                       strings_join(&adoption->policies, " and ", SIZE_MAX));
    describe_scope(scope);
}

const char *examine_process(unsigned long id)
{
    static struct process_opencl process;
    const char *name = format("process %lu", id);

    if (!id)
        return "there is no such process";

    const char *fault = process_opencl_read(id, &process);
    if (fault)
        return fault;
    describe_process(id, &process);
    describe_scope("only the files that the process has loaded were examined");

    /* These are remembered, and this command's own file may be out of sight afterwards. */
    own_binary();
    remedy_own_command();

    struct adoption adoption = adoption_take_on(id);
    running_process_check_files(&process, name);
    running_process_check_adoption(&adoption, name);
    if (adoption.has_variables)
        examine_as_process(&process, name, &adoption);
    running_process_check_differences(name, &process.differences, !findings_problem_count());
    return NULL;
}
