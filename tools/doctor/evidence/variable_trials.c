#include "variable_trials.h"

#include "common/files.h"
#include "common/scratch.h"
#include "common/system.h"
#include "machine.h"
#include "os_path.h"

#define LIBRARY_PATH "LD_LIBRARY_PATH"

enum {
    MOST_TRIES = 16
};

/* A vendor's own libraries often lie near its driver, where nothing tells the system to look. */
static void add_folders_with(struct changes *changes, const char *file, const char *library)
{
    const char *near = folder_of(file), *earlier = variables_get(LIBRARY_PATH);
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
            const char *folder = real_path(folder_of(paths.items[k])), *value = folder;

            if (earlier && *earlier)
                value = format("%s:%s", earlier, folder);

            struct change change = variables_setting(LIBRARY_PATH, value);
            change.entry = folder;
            change.adds_entry = true;
            variables_add(changes, change);
        }
    }
}

static void add_new_folders(struct changes *changes)
{
    static const char *const names[] = {"XDG_CACHE_HOME", "TMPDIR"};
    const char *top = machine_writable_folder();

    if (!top)
        return;

    struct change elsewhere = variables_setting("TMPDIR", top);
    variables_apply(&elsewhere);

    const char *folder = scratch_folder();
    variables_undo(&elsewhere);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct change change = variables_setting(names[i], folder);

        change.is_new_folder = true;
        change.entry = top;
        variables_add(changes, change);
    }
}

static struct changes changes_to_try(const char *file, const struct vendor *vendor,
                                     const struct trial *failed)
{
    const struct report *lack = trial_report(failed, REPORT_DEPENDENCY_MISSING);
    struct changes changes = {0};

    if (vendor) {
        variables_add_unsettings(&changes, vendor->variables);
        variables_add_switches(&changes, vendor->switches);
    }
    if (misses_first(&failed->misses, MISS_CREATE) || misses_first(&failed->misses, MISS_CALL))
        add_new_folders(&changes);
    if (lack && !system_uses_pe)
        add_folders_with(&changes, file, lack->cause);
    for (size_t i = 0; i < failed->misses.count; i++) {
        if (failed->misses.items[i].kind == MISS_LIBRARY)
            add_folders_with(&changes, file, failed->misses.items[i].name);
    }
    variables_add_droppings(&changes);
    return changes;
}

struct cure variable_trials_find(const struct candidate *driver, const char *file,
                                 const struct vendor *vendor, const struct trial *failed)
{
    struct changes changes = changes_to_try(file, vendor, failed);

    for (size_t i = 0; i < changes.count && i < MOST_TRIES; i++) {
        variables_apply(&changes.items[i]);

        struct trial trial = trial_run("driver", driver, 1);
        variables_undo(&changes.items[i]);
        if (trial_is_good(&trial))
            return (struct cure){changes.items[i], trial_has_gpu(&trial)};
    }
    return (struct cure){0};
}
