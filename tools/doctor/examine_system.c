#include "examine_system.h"

#include "command/drivers/default_loader.h"
#include "common/system.h"
#include "doctor/report/describe.h"
#include "doctor/rules/driver_faults.h"
#include "doctor/rules/installation.h"
#include "doctor/rules/loaders.h"
#include "doctor/rules/other_loader.h"
#include "examine_drivers.h"

static void describe_environment(const struct environment *environment)
{
    if (!environment->kind)
        return;

    struct fact *fact = fact_add(facts_root(), "environment", FACT_OBJECT);
    fact_text(fact, "kind", environment->kind);
    fact_text(fact, "path", environment->path);
}

static void describe_loaders(const struct found_loaders *loaders)
{
    for (size_t i = 0; i < loaders->count; i++) {
        const struct found_loader *loader = &loaders->items[i];
        const char *why = loader->place.why.words;

        if (loader->name != system_loader_name)
            why = format("%s, for programs that open %s", why, loader->name);
        if (!loader->damage)
            describe_loader(&loader->binary, why, loader->wins);
    }
}

static bool is_among(const struct candidates *list, const struct candidate *wanted)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].source, wanted->source) == 0 &&
            strcmp(list->items[i].library, wanted->library) == 0)
            return true;
    }
    return false;
}

static void examine_left_out(const struct situation *situation)
{
    const struct registered *registered = situation->registered;

    for (size_t i = 0; i < registered->all.count; i++) {
        const struct candidate *driver = &registered->all.items[i];

        if (is_among(&registered->drivers, driver))
            continue;
        describe_untried_driver(driver, "excluded");
        if (situation->loader_is_foreign && !driver->is_extra) {
            struct trial trial = trial_run("driver", driver, 1);

            driver_faults_check_left_out(driver, &trial);
        }
    }
}

static void examine_layers(const struct candidates *layers)
{
    for (size_t i = 0; i < layers->count; i++) {
        struct trial trial = trial_run("layer", &layers->items[i], 1);

        describe_layer(&layers->items[i], &trial);
        driver_faults_check_layer(&layers->items[i], &trial);
    }
}

void examine_system(void)
{
    const struct environment *environment = default_loader_environment();

    describe_environment(environment);
    default_loader_adopt();

    struct situation situation = examine_drivers_begin();
    struct found_loaders loaders = loader_search_run();
    struct site_faults site_faults = installed_sites_check();
    const struct found_loader *winner = loader_search_winner(&loaders, system_loader_name);

    describe_loaders(&loaders);
    loaders_check(&loaders, environment->loader != NULL);
    installation_check(&site_faults);
    situation.loader_is_foreign = winner && !winner->binary.is_clshim;
    situation.drivers = tried_drivers_gather(&situation.registered->drivers);
    examine_drivers_judge(&situation, &situation.registered->all);
    examine_left_out(&situation);
    if (winner && situation.loader_is_foreign) {
        struct trial theirs = loader_search_ask(winner->place.path);

        other_loader_check(&situation, winner->place.path, &theirs);
    }
    examine_layers(&situation.registered->layers);
    describe_scope(examine_drivers_scope(&situation));
}
