#include "examine_file.h"

#include "command/drivers/default_loader.h"
#include "common/system.h"
#include "doctor/report/describe.h"
#include "doctor/rules/file_needs.h"
#include "doctor/rules/registrations.h"
#include "examine_drivers.h"

static void examine_driver(const struct dependencies *found, const struct candidate *driver,
                           struct fact *file)
{
    struct driver_outlook outlook = dependencies_of_driver(found, driver->library);
    struct fact *fact = fact_append(file, "drivers");

    fact_text(fact, "name", driver->name);
    fact_text(fact, "source", driver->source);
    fact_text(fact, "library", driver->library);
    fact_text(fact, "path", outlook.path);
    file_needs_check_driver(found, driver, &outlook);
}

static void examine_its_drivers(const struct dependencies *found, const struct binary *loader,
                                struct fact *file)
{
    default_loader_adopt_file(loader->path);

    const struct registered *registered = examine_drivers_begin().registered;
    const struct candidates *drivers = &registered->all;
    if (loader->is_clshim)
        drivers = &registered->drivers;
    registrations_check_reports(registered);
    fact_add(file, "drivers", FACT_LIST);
    for (size_t i = 0; i < drivers->count; i++) {
        if (loader->is_clshim || !drivers->items[i].is_extra)
            examine_driver(found, &drivers->items[i], file);
    }
}

const char *examine_file(const char *path)
{
    struct dependencies found = {0};
    const char *fault = dependencies_follow(path, &found);

    if (fault)
        return fault;

    const struct binary *root = &found.files[0].link->binary;
    const struct found_loader *loader = dependencies_loader(&found);
    struct fact *file = fact_add(facts_root(), "file", FACT_OBJECT);

    for (size_t i = 0; i < found.loaders.count; i++) {
        const struct found_loader *each = &found.loaders.items[i];

        describe_loader(&each->binary, each->place.why.words, each->wins);
    }
    file_needs_check_libraries(&found);
    file_needs_check_linked(&found);

    struct strings lacking = file_needs_check_imports(&found);
    fact_text(file, "path", root->path);
    fact_text(file, "format", "ELF");
    if (root->is_pe)
        fact_text(file, "format", "PE");
    fact_text(file, "architecture", binary_architecture(root));
    fact_text(file, "loader", NULL);
    if (loader)
        fact_text(file, "loader", loader->place.path);
    fact_strings(file, "imports_lacking", &lacking);
    if (loader && root->is_pe == system_uses_pe)
        examine_its_drivers(&found, &loader->binary, file);
    describe_scope("the file's libraries were followed, and nothing was run");
    return NULL;
}
