#include "variable_trials.h"

#include "common/binaries/own_files.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/remedies/remedy.h"
#include "common/scratch.h"
#include "common/system.h"
#include "os_path.h"
#include "os_process.h"
#include "os_program.h"

#define LIBRARY_PATH "LD_LIBRARY_PATH"

enum {
    MOST_TRIES = 16
};

struct search {
    const struct tried_driver *patient;
    struct cure *cure;
    int tries;
};

static bool cures(struct search *search, const char *variable, const char *value, const char *words)
{
    const char *before = NULL;
    struct strings variables = machine_variables();
    struct trial trial = {.name = search->patient->trial.name};

    /* An empty value may be the very fault. */
    for (size_t i = 0; i < variables.count; i++) {
        if (text_starts_with(variables.items[i], format("%s=", variable)))
            before = variables.items[i] + strlen(variable) + 1;
    }
    if (++search->tries > MOST_TRIES)
        return false;
    os_program_set(variable, value);
    trial_run(&trial, "driver", search->patient->candidate, 1);
    os_program_set(variable, before);
    *search->cure = (struct cure){
        .variable = variable,
        .before = before,
        .command = remedy_set(variable, value),
        .words = words,
        .gives_gpu = trial.gpus > 0,
    };
    return trial_is_good(&trial);
}

static bool try_unsetting(struct search *search, const char *globs)
{
    struct strings variables = machine_variables();

    for (size_t i = 0; i < variables.count; i++) {
        const char *entry = variables.items[i];
        const char *name = format("%.*s", (int)strcspn(entry, "="), entry);

        if (list_matches(globs, name) && cures(search, name, NULL, format("without %s", entry)))
            return true;
    }
    return false;
}

static bool try_dropping_entries(struct search *search, const char *variable)
{
    struct strings entries = strings_split(keep(os_variable(variable)), ":");
    const char *loader = own_loader();

    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        bool is_ours = loader && text_starts_with(loader, real_path(entry));
        struct strings rest = {0};

        for (size_t k = 0; k < entries.count; k++) {
            if (k != i)
                strings_add(&rest, entries.items[k]);
        }
        if (!is_ours &&
            cures(search, variable, rest.count ? strings_join(&rest, ":", SIZE_MAX) : NULL,
                  format("without %s in %s", entry, variable)))
            return true;
    }
    return false;
}

/* A vendor's own libraries often lie near its driver, where nothing tells the system to look. */
static bool try_adding_folder(struct search *search, const char *library)
{
    const char *near = folder_of(search->patient->file), *earlier = keep(os_variable(LIBRARY_PATH));
    const char *patterns[] = {near,
                              format("%s/../lib*", near),
                              format("%s/../../*/lib*", near),
                              "/opt/*/lib*",
                              "/opt/intel/oneapi/*/latest/lib",
                              "/usr/local/lib*",
                              "/usr/local/*/lib*"};

    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct strings paths = paths_matching(format("%s/%s", patterns[i], os_path_name(library)));

        for (size_t k = 0; k < paths.count; k++) {
            const char *folder = real_path(folder_of(paths.items[k]));

            if (cures(search, LIBRARY_PATH, earlier ? format("%s:%s", earlier, folder) : folder,
                      format("with %s in " LIBRARY_PATH, folder)))
                return true;
        }
    }
    return false;
}

/* The first of two switches only makes the driver heed the second. */
static bool try_switches(struct search *search, const char *const switches[2][2])
{
    const char *const *last = switches[switches[1][0] != NULL];
    bool sets_first = switches[1][0] && !keep(os_variable(switches[0][0]));

    if (sets_first)
        os_program_set(switches[0][0], switches[0][1]);

    bool is_cured =
        last[0] && cures(search, last[0], last[1], format("with %s=%s", last[0], last[1]));
    if (sets_first)
        os_program_set(switches[0][0], NULL);
    if (sets_first && is_cured)
        search->cure->command =
            format("%s && %s", remedy_set(switches[0][0], switches[0][1]), search->cure->command);
    return is_cured;
}

static bool try_fresh_folder(struct search *search, const char *variable)
{
    if (!cures(search, variable, scratch_folder(), format("with a new folder in %s", variable)))
        return false;
    search->cure->command = format("export %s=\"$(mktemp -d -p /tmp)\"", variable);
    return true;
}

bool variable_trials_find(const struct tried_driver *patient, struct cure *cure)
{
    const struct vendor *vendor = patient->vendor;
    const struct strings *missed = &patient->trial.misses[PROBE_MISS_LIBRARY];
    struct search search = {patient, cure, 0};

    if (vendor && try_unsetting(&search, vendor->variables))
        return true;
    if (vendor && try_switches(&search, vendor->switches))
        return true;
    if (system_uses_pe)
        return false;
    if (patient->trial.misses[PROBE_MISS_CREATE].count &&
        (try_fresh_folder(&search, "XDG_CACHE_HOME") || try_fresh_folder(&search, "TMPDIR")))
        return true;
    if (patient->trial.missing && try_adding_folder(&search, patient->trial.missing))
        return true;
    for (size_t i = 0; i < missed->count; i++) {
        if (try_adding_folder(&search, missed->items[i]))
            return true;
    }
    return try_dropping_entries(&search, "LD_PRELOAD") ||
           try_dropping_entries(&search, LIBRARY_PATH);
}
