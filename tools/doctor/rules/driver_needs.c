#include "driver_needs.h"

#include "command/drivers/usual.h"
#include "common/binaries/lookup.h"
#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "doctor/report/findings.h"
#include "isolation/isolation.h"
#include "os_path.h"
#include "settings_in_force.h"

#include <stdlib.h>

enum {
    MOST_LIBRARIES = 512
};

struct outlook {
    const struct own_files *own;
    const struct candidate *driver;
    const struct binary *loader;
    const struct place *place;

    /* The driver, and what it would bring in. */
    const struct chain *files[MOST_LIBRARIES];
    const char *names[MOST_LIBRARIES];
    size_t count;
};

static const struct chain *open_first(const char *name, const struct chain *user)
{
    struct places places = lookup_library(name, user);

    for (size_t i = 0; i < places.count; i++) {
        struct chain *link = must(calloc(1, sizeof *link));

        link->parent = user;
        if (!binary_open(&link->binary, places.items[i].path) &&
            binary_fits(&link->binary, &user->binary))
            return link;
    }
    return NULL;
}

/* A library that is loaded already serves everyone who asks for its name. */
static const struct chain *provider_of(struct outlook *outlook, const char *name,
                                       const struct chain *user)
{
    for (size_t i = 1; i < outlook->own->count; i++) {
        if (strcmp(outlook->own->names[i], name) == 0)
            return outlook->own->files[i];
    }
    for (size_t i = 0; i < outlook->count; i++) {
        if (strcmp(outlook->names[i], name) == 0)
            return outlook->files[i];
    }

    const struct chain *link = open_first(name, user);
    if (link && outlook->count < MOST_LIBRARIES) {
        outlook->names[outlook->count] = name;
        outlook->files[outlook->count++] = link;
    }
    return link;
}

static void report_too_old(const struct outlook *outlook, const struct binary *library,
                           const struct binary *user, const char *version)
{
    const struct binary *root = &outlook->own->files[0]->binary;
    struct finding finding = {
        .is_problem = true,
        .code = "own_library_too_old",
        .subject = root->path,
        .cause = format("it would load %s, which is too old for the driver %s: %s needs %s",
                        library->path, outlook->driver->name, os_path_name(user->path), version),
        .remedy = "Update that library",
    };

    if (isolation_is_possible() && outlook->driver->wish != WISH_NEVER) {
        finding.is_problem = !outlook->loader->is_clshim;
        finding.remedy = finding.is_problem
                             ? "Update that library. Or use clshim, which loads the driver apart"
                             : "clshim loads the driver apart from it";
        finding.command = finding.is_problem ? remedy_displace(outlook->place, root) : NULL;
    }
    findings_add(finding);
}

/* Returns whether all is well with this one file's needs. */
static bool check_needs(struct outlook *outlook, const struct chain *user)
{
    const struct binary *binary = &user->binary;

    for (size_t i = 0; i < binary->needs.count; i++) {
        const char *name = binary->needs.items[i];

        if (lookup_is_provided(name, binary) || provider_of(outlook, name, user))
            continue;
        findings_add((struct finding){
            .code = "dependency_missing",
            .subject = outlook->driver->source,
            .cause = format("%s needs %s, which was not found", binary->path, name),
            .remedy = "clshim doctor without a file tries the driver",
        });
        return false;
    }
    for (size_t i = 0; i < binary->wanted_versions.count; i++) {
        const struct chain *provider = provider_of(outlook, binary->wanted_from.items[i], user);
        const char *version = binary->wanted_versions.items[i];

        if (provider && provider->binary.versions.count &&
            !strings_have(&provider->binary.versions, version)) {
            report_too_old(outlook, &provider->binary, binary, version);
            return false;
        }
    }
    return true;
}

static const struct chain *link_of_loader(const struct outlook *outlook)
{
    size_t i = 0;

    while (&outlook->own->files[i]->binary != outlook->loader)
        i++;
    return outlook->own->files[i];
}

static void add_driver(struct outlook *outlook, struct fact *file)
{
    const struct candidate *driver = outlook->driver;
    const struct chain *link = provider_of(outlook, driver->library, link_of_loader(outlook));
    struct fact *fact = fact_append(file, "drivers");

    fact_text(fact, "name", driver->name);
    fact_text(fact, "source", driver->source);
    fact_text(fact, "library", driver->library);
    fact_text(fact, "path", link ? link->binary.path : NULL);
    for (size_t i = 0; i < outlook->count && check_needs(outlook, outlook->files[i]); i++)
        continue;
}

void driver_needs_check(const struct own_files *own, const struct binary *loader,
                        const struct place *place, struct fact *file)
{
    static struct outlook outlook;

    usual_include_private(loader->path);

    const struct chosen *chosen = chosen_read();
    const struct candidates *drivers = loader->is_clshim ? &chosen->drivers : &chosen->all;
    fact_add(file, "drivers", FACT_LIST);
    for (size_t i = 0; i < drivers->count; i++) {
        outlook = (struct outlook){
            .own = own, .driver = &drivers->items[i], .loader = loader, .place = place};
        if (loader->is_clshim || !drivers->items[i].is_extra)
            add_driver(&outlook, file);
    }
}
