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
    if (*remedy && *command)
        say("    %s:", remedy);
    else if (*remedy)
        say("    %s.", remedy);
    if (*command)
        say("      %s", command);
    if (*fact_get(finding, "command_without_root")) {
        say("    Or, without root:");
        say("      %s", fact_get(finding, "command_without_root"));
    }
}

/* Returns how many it left out. */
static size_t print_findings(const char *severity, const char *title, bool is_verbose)
{
    size_t shown = 0, left_out = 0;

    for (const struct fact *finding = fact_items(facts_root(), "findings"); finding;
         finding = finding->next) {
        if (strcmp(fact_get(finding, "severity"), severity) != 0)
            continue;
        if (!is_verbose && !fact_is_true(finding, "needs_action")) {
            left_out++;
            continue;
        }
        if (!shown++)
            say("%s", title);
        print_finding(finding);
    }
    if (shown)
        say("%s", "");
    return left_out;
}

/* A member's text between two others, or "" if it has none. */
static const char *framed(const char *before, const struct fact *parent, const char *key,
                          const char *after)
{
    if (!*fact_get(parent, key))
        return "";
    return format("%s%s%s", before, fact_get(parent, key), after);
}

static void print_loader(const struct fact *loader)
{
    struct strings lacks = fact_get_strings(loader, "lacks");
    const char *mark = "      ", *extent = "complete";

    if (fact_is_true(loader, "wins"))
        mark = "used:";
    if (lacks.count)
        extent = format("lacks %s", strings_join(&lacks, ", ", SIZE_MAX));
    say("  %s %s", mark, fact_get(loader, "path"));
    say("         %s, %s, %s; found through %s", fact_get(loader, "maker"),
        fact_get(loader, "architecture"), extent, fact_get(loader, "found_through"));
}

static void print_platform(const struct fact *platform)
{
    struct strings missing = fact_get_strings(platform, "missing_functions");

    say("    %s, %.60s", fact_get(platform, "name"), fact_get(platform, "version"));
    if (missing.count)
        say("      lacks %s", strings_join(&missing, ", ", 2));
    for (const struct fact *device = fact_items(platform, "devices"); device;
         device = device->next) {
        const char *result = fact_get(device, "kernel");

        if (!*result)
            result = "did not finish";
        say("      %s %s; kernel: %s", fact_get(device, "type"), fact_get(device, "name"), result);
    }
}

static void print_library(const struct fact *library)
{
    say("  %s: %s (%s, from %s%s)", fact_get(library, "name"), fact_get(library, "verdict"),
        fact_get(library, "library"), fact_get(library, "source"),
        framed(", ", library, "load_ms", " ms"));
    if (*fact_get(library, "in_program"))
        say("    in the program: %s", fact_get(library, "in_program"));
    if (*fact_get(library, "isolated"))
        say("    isolated, because %s", fact_get(library, "isolated"));
    for (const struct fact *platform = fact_items(library, "platforms"); platform;
         platform = platform->next)
        print_platform(platform);
}

static void print_setting(const struct fact *setting)
{
    say("  %s=%s (from %s)", fact_get(setting, "name"), fact_get(setting, "value"),
        fact_get(setting, "origin"));
}

static void print_untried(const struct fact *driver)
{
    const char *path = fact_get(driver, "path");

    if (!*path)
        path = format("%s was not found", fact_get(driver, "library"));
    if (*fact_get(driver, "name"))
        say("  %s: %s (from %s)", fact_get(driver, "name"), path, fact_get(driver, "source"));
    else
        say("  %s", path);
}

static void print_system(void)
{
    const struct fact *system = fact_member(facts_root(), "system");
    const struct fact *environment = fact_member(facts_root(), "environment");
    const struct fact *program = fact_member(facts_root(), "program");
    const char *kernel = fact_get(system, "kernel");

    if (fact_is_true(system, "wsl"))
        kernel = format("%s, WSL", kernel);
    say("System");
    say("  clshim %s on %s, %s%s", fact_get(system, "clshim"), fact_get(system, "os"), kernel,
        framed(", ", system, "sandbox", ""));
    for (const struct fact *gpu = fact_items(system, "gpus"); gpu; gpu = gpu->next)
        say("  %s", fact_get(gpu, "name"));
    if (!fact_items(system, "gpus") && fact_is_true(system, "lists_all_gpus"))
        say("  no GPU");
    else if (!fact_items(system, "gpus"))
        say("  no GPU that can be seen from here");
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
    if (!parent || !fact_items(parent, list))
        return;
    say("%s", title);
    for (const struct fact *item = fact_items(parent, list); item; item = item->next)
        print(item);
    say("%s", "");
}

static void print_verdict(void)
{
    size_t count = findings_problem_count();

    if (count)
        say("The doctor found %s.", findings_count_of(count, "problem"));
    else
        say("No problem was found: %s.", fact_get(facts_root(), "examined"));
    say("%s", "");
}

void print_report(bool is_verbose)
{
    const struct fact *root = facts_root();

    print_verdict();
    print_findings("problem", "Problems", true);

    size_t left_out = print_findings("remark", "Remarks", is_verbose);
    print_section(root, "loaders", "Loaders, in search order", print_loader);
    print_section(root, "drivers", "Drivers", print_library);
    print_section(fact_member(root, "file"), "drivers", "Drivers that it would get", print_untried);
    print_section(fact_member(root, "process"), "drivers", "Drivers that it has mapped",
                  print_untried);
    print_section(root, "layers", "Layers", print_library);
    print_section(root, "settings", "Settings", print_setting);
    print_system();
    if (left_out)
        say("--verbose shows %s, for which nothing need be done.",
            findings_count_of(left_out, "further remark"));
    if (findings_problem_count())
        say("There are problems; see the top of this report.");
    else
        say("No problem was found.");
}
