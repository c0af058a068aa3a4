#include "print.h"

#include "common/console.h"
#include "facts.h"
#include "findings.h"

static void print_finding(const struct fact *finding)
{
    const char *remedy = fact_get(finding, "remedy"), *command = fact_get(finding, "command");

    say("  %s: %s.", fact_get(finding, "subject"), fact_get(finding, "cause"));
    struct strings said = fact_get_strings(finding, "driver_said");
    for (size_t i = 0; i < said.count; i++)
        say("    > %s", said.items[i]);
    if (*remedy)
        say("    %s%s", remedy, *command ? ":" : ".");
    if (*command)
        say("      %s", command);
    if (*fact_get(finding, "command_without_root")) {
        say("    Or, without root:");
        say("      %s", fact_get(finding, "command_without_root"));
    }
}

static void print_findings(const char *severity, const char *title)
{
    bool has_title = false;

    for (const struct fact *finding = fact_items(facts_root(), "findings"); finding;
         finding = finding->next) {
        if (strcmp(fact_get(finding, "severity"), severity) != 0)
            continue;
        if (!has_title)
            say("%s", title);
        has_title = true;
        print_finding(finding);
    }
    if (has_title)
        say("%s", "");
}

static void print_loader(const struct fact *loader)
{
    struct strings lacks = fact_get_strings(loader, "lacks");

    say("  %s %s", fact_is_true(loader, "wins") ? "used:" : "      ", fact_get(loader, "path"));
    say("         %s, %s, %s; found through %s", fact_get(loader, "maker"),
        fact_get(loader, "architecture"),
        lacks.count ? format("lacks %s", strings_join(&lacks, ", ", SIZE_MAX)) : "complete",
        fact_get(loader, "found_through"));
}

static void print_library(const struct fact *library)
{
    const char *time = fact_get(library, "load_ms");

    say("  %s: %s (%s, from %s%s)", fact_get(library, "name"), fact_get(library, "verdict"),
        fact_get(library, "library"), fact_get(library, "source"),
        *time ? format(", %s ms", time) : "");
    if (*fact_get(library, "in_program"))
        say("    in the program: %s", fact_get(library, "in_program"));
    if (*fact_get(library, "isolated"))
        say("    isolated, because %s", fact_get(library, "isolated"));
    for (const struct fact *platform = fact_items(library, "platforms"); platform;
         platform = platform->next) {
        struct strings missing = fact_get_strings(platform, "missing_functions");

        say("    %s, %.60s", fact_get(platform, "name"), fact_get(platform, "version"));
        if (missing.count)
            say("      lacks %s", strings_join(&missing, ", ", 2));
        for (const struct fact *device = fact_items(platform, "devices"); device;
             device = device->next)
            say("      %s %s; kernel: %s", fact_get(device, "type"), fact_get(device, "name"),
                *fact_get(device, "kernel") ? fact_get(device, "kernel") : "did not finish");
    }
}

static void print_setting(const struct fact *setting)
{
    say("  %s=%s (from %s)", fact_get(setting, "name"), fact_get(setting, "value"),
        fact_get(setting, "origin"));
}

static void print_untried(const struct fact *driver)
{
    const char *path = *fact_get(driver, "path") ? fact_get(driver, "path") : NULL;

    if (*fact_get(driver, "name"))
        say("  %s: %s (from %s)", fact_get(driver, "name"),
            path ? path : format("%s was not found", fact_get(driver, "library")),
            fact_get(driver, "source"));
    else
        say("  %s", fact_get(driver, "path"));
}

static void print_system(void)
{
    const struct fact *system = fact_member(facts_root(), "system");
    const struct fact *environment = fact_member(facts_root(), "environment");
    const struct fact *program = fact_member(facts_root(), "program");
    const char *sandbox = fact_get(system, "sandbox");

    say("System");
    say("  clshim %s on %s, %s%s%s", fact_get(system, "clshim"), fact_get(system, "os"),
        fact_get(system, "kernel"), fact_is_true(system, "wsl") ? ", WSL" : "",
        *sandbox ? format(", %s", sandbox) : "");
    for (const struct fact *gpu = fact_items(system, "gpus"); gpu; gpu = gpu->next)
        say("  %s", fact_get(gpu, "name"));
    if (!fact_items(system, "gpus"))
        say("  %s", fact_is_true(system, "lists_all_gpus") ? "no GPU"
                                                           : "no GPU that can be seen from here");
    if (environment)
        say("  the %s environment %s", fact_get(environment, "kind"),
            fact_get(environment, "path"));
    if (program)
        say("  %s %s", fact_get(program, "path"), fact_get(program, "ending"));
    say("%s", "");
}

/* `parent` may be NULL. */
static void print_section(const struct fact *parent, const char *list, const char *title,
                          void (*print)(const struct fact *))
{
    const struct fact *item = parent ? fact_items(parent, list) : NULL;

    if (!item)
        return;
    say("%s", title);
    for (; item; item = item->next)
        print(item);
    say("%s", "");
}

void doctor_print(void)
{
    const struct fact *root = facts_root();

    print_findings("problem", "Problems");
    print_findings("remark", "Remarks");
    print_section(root, "loaders", "Loaders, in search order", print_loader);
    print_section(root, "drivers", "Drivers", print_library);
    print_section(fact_member(root, "file"), "drivers", "Drivers that it would get", print_untried);
    print_section(fact_member(root, "process"), "drivers", "Drivers that it has mapped",
                  print_untried);
    print_section(root, "layers", "Layers", print_library);
    print_section(root, "settings", "Settings", print_setting);
    print_system();
    say("%s", findings_have_problems() ? "There are problems; see the top of this report."
                                       : "No problem was found.");
}
