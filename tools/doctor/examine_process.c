#include "examine_process.h"

#include "common/binaries/reader.h"
#include "doctor/evidence/vendors.h"
#include "doctor/report/findings.h"
#include "doctor/rules/loaders.h"
#include "doctor/rules/settings_in_force.h"
#include "origin.h"
#include "os_path.h"

static void add_driver(struct fact *process, const char *file)
{
    fact_text(fact_append(process, "drivers"), "path", file);
}

/* Returns whether the file is a loader. */
static bool take_file(struct fact *process, unsigned long id, const char *file, bool is_replaced)
{
    struct binary binary;
    bool is_read = !binary_open(&binary, machine_process_path(id, file));
    bool is_loader = origin_is_loader_name(file) || (is_read && binary.is_loader);
    bool is_driver =
        !is_loader && (knowledge_of_library(file) || (is_read && binary_is_driver(&binary)));

    binary.path = file;
    if (is_loader && is_read)
        fact_flag(doctor_describe_loader(&binary, "the process's memory", &(struct strings){0}),
                  "wins", true);
    if (is_driver)
        add_driver(process, file);
    if (is_replaced && (is_loader || is_driver || !is_read))
        findings_add((struct finding){
            .code = "replaced_since_start",
            .subject = file,
            .cause = "it has been replaced or removed since the process loaded it",
            .remedy = "Restart the process",
        });
    return is_loader;
}

/* Its settings files are read as they are now, through the variables that it started with. */
static void add_settings(unsigned long id)
{
    static struct settings settings;

    if (!machine_adopt_variables(id)) {
        findings_add((struct finding){
            .code = "not_checked",
            .subject = format("process %lu", id),
            .cause = "its variables cannot be read, so its settings are not shown",
        });
        return;
    }
    settings_read(&settings);
    chosen_describe(&settings);

    struct strings variables = machine_variables();
    for (size_t i = 0; i < variables.count; i++) {
        const char *entry = variables.items[i], *equals = strchr(entry, '=');
        const char *name = format("%.*s", equals ? (int)(equals - entry) : 0, entry);
        bool matters = list_matches("LD_PRELOAD, LD_LIBRARY_PATH", name);

        for (const struct vendor *vendor = knowledge_vendors; vendor->icd; vendor++)
            matters |= list_matches(vendor->variables, name);
        if (!matters || !equals)
            continue;

        struct fact *fact = fact_append(facts_root(), "settings");
        fact_text(fact, "name", name);
        fact_text(fact, "value", equals + 1);
        fact_text(fact, "origin", "the environment");
    }
}

const char *doctor_process(unsigned long id)
{
    struct strings files = {0}, replaced = {0}, loaders = {0};
    const char *fault = machine_process_files(id, &files, &replaced);

    if (fault)
        return fault;

    struct fact *process = fact_add(facts_root(), "process", FACT_OBJECT);
    fact_literal(process, "pid", format("%lu", id));
    fact_add(process, "drivers", FACT_LIST);
    for (size_t i = 0; i < files.count; i++) {
        if (take_file(process, id, files.items[i], strings_have(&replaced, files.items[i])))
            strings_add(&loaders, files.items[i]);
    }
    if (loaders.count != 1 || !fact_items(process, "drivers"))
        findings_add((struct finding){
            .code = loaders.count > 1 ? "several_loaders" : "opencl_not_started",
            .subject = format("process %lu", id),
            .cause = loaders.count > 1
                         ? "it has several loaders mapped, as under clshim run"
                         : format("it has no %s mapped", loaders.count ? "driver" : "loader"),
        });
    add_settings(id);
    return NULL;
}
