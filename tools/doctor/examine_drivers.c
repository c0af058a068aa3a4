#include "examine_drivers.h"

#include "common/binaries/lookup.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "discovery/by_name.h"
#include "doctor/rules/driver_clashes.h"
#include "doctor/rules/driver_faults.h"
#include "doctor/rules/duplicate_devices.h"
#include "doctor/rules/hardware.h"
#include "os_path.h"

#include <stdlib.h>

static struct fact *describe(const char *list, const struct candidate *candidate)
{
    struct fact *fact = fact_append(facts_root(), list);

    fact_text(fact, "name", candidate->name);
    fact_text(fact, "source", candidate->source);
    fact_text(fact, "library", candidate->library);
    return fact;
}

void doctor_pass_over(const struct candidate *driver, const char *verdict)
{
    fact_text(describe("drivers", driver), "verdict", verdict);
}

static const char *verdict_of(const struct trial *trial, bool is_layer)
{
    if (trial->failure)
        return trial->timed_out ? "hangs" : "crashes";
    if (trial->working)
        return "works";
    if (trial->was_refused || trial->devices)
        return "broken";
    return is_layer ? "works" : "no devices";
}

static void try_alone(struct trial *trial, const struct candidate *candidate, bool is_layer)
{
    trial->name = candidate->name;
    trial->fact = describe(is_layer ? "layers" : "drivers", candidate);
    trial_run(trial, is_layer ? "layer" : "driver", candidate, 1);
    fact_text(trial->fact, "verdict", verdict_of(trial, is_layer));
}

/* The file that a registration comes to, to tell that two are the same before trying either. */
static const char *file_of(const char *library)
{
    struct places places = lookup_library(library, NULL);

    return real_path(places.count ? places.items[0].path : library);
}

static bool is_duplicate(const struct tried_drivers *patients, const struct candidate *candidate,
                         const char *file)
{
    for (size_t i = 0; i < patients->count; i++) {
        if (!os_paths_equal(patients->items[i].file, file))
            continue;
        doctor_pass_over(candidate, "duplicate");
        findings_add((struct finding){
            .code = "duplicate",
            .subject = candidate->source,
            .cause =
                format("it names the same library as %s", patients->items[i].candidate->source),
            .remedy = "clshim lists it once; other loaders may list it twice",
        });
        return true;
    }
    return false;
}

static bool names_another(const char *name, const struct candidate *driver,
                          const struct candidates *all)
{
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->items[i].library, driver->library) != 0 &&
            by_name_matches(name, &all->items[i]))
            return true;
    }
    return false;
}

/* By the shortest name that covers no other driver. NULL if there is none. */
static const char *switch_driver_off(const struct candidate *driver, const struct candidates *all)
{
    const char *names[] = {driver->name, os_path_name(driver->source),
                           os_path_name(driver->library), driver->library, driver->source};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (by_name_matches(names[i], driver) && !names_another(names[i], driver, all))
            return remedy_disable(names[i]);
    }
    return NULL;
}

static void check_that_one_works(const struct tried_drivers *patients)
{
    for (size_t i = 0; i < patients->count; i++) {
        if (patients->items[i].trial.working)
            return;
    }
    findings_add((struct finding){
        .is_problem = true,
        .code = "no_working_device",
        .subject = "OpenCL",
        .cause = patients->count ? "no device works" : "no driver is registered and switched on",
        .remedy = "Follow the other advice here, or install your device's OpenCL "
                  "driver, or PoCL for the CPU",
    });
    if (!patients->count || machine_get()->gpus || machine_get()->sandbox != SANDBOX_CONTAINER)
        hardware_note_sandbox();
}

struct tried_drivers doctor_drivers(const struct candidates *drivers, const struct candidates *all)
{
    struct tried_drivers patients = {must(calloc(drivers->count + 1, sizeof(struct tried_driver))),
                                     0};

    for (size_t i = 0; i < drivers->count; i++) {
        const struct candidate *candidate = &drivers->items[i];
        const char *file = file_of(candidate->library);

        if (is_duplicate(&patients, candidate, file))
            continue;

        struct tried_driver *patient = &patients.items[patients.count++];
        patient->candidate = candidate;
        patient->vendor = knowledge_of_library(file);
        patient->vendor =
            patient->vendor ? patient->vendor : knowledge_of_library(candidate->library);
        patient->file = file;
        patient->switch_off = switch_driver_off(candidate, all);
        try_alone(&patient->trial, candidate, false);
    }
    for (size_t i = 0; i < patients.count; i++)
        driver_faults_explain(&patients.items[i], &patients);
    driver_clashes_check(&patients);
    duplicate_devices_check(&patients);
    hardware_check_gpus(&patients, all);
    check_that_one_works(&patients);
    return patients;
}

static const char *switch_layer_off(const struct candidate *layer)
{
    if (text_ends_with(layer->source, ".lay"))
        return remedy_move(layer->source, format("%s.off", layer->source));
    return remedy_set("CLSHIM_LAYERS", format("-%s", layer->name));
}

void doctor_layers(const struct candidates *layers)
{
    for (size_t i = 0; i < layers->count; i++) {
        struct trial trial = {0};

        try_alone(&trial, &layers->items[i], true);
        for (size_t k = 0; k < trial.finding_count; k++) {
            trial.findings[k].said = trial.said;
            findings_add(driver_faults_or_switch_off(trial.findings[k],
                                                     switch_layer_off(&layers->items[i])));
        }
    }
}
