#include "discover.h"

#include "bare_name.h"
#include "displaced.h"
#include "namesakes.h"
#include "os_file.h"
#include "os_path.h"
#include "os_register.h"
#include "report.h"

#include <stdlib.h>

enum {
    /* conda's loader also reads the folders within its own, which is how its ocl-icd-system package
     * brings in the system's drivers. */
    PRIVATE_FOLDER_DEPTH = 3
};

struct discovery {
    struct candidates *list;
    const char *extension;
    struct displaced displaced;
    const char *folder; /* the one that is read unless OCL_ICD_VENDORS is set; may be NULL */
    bool has_read_folder;
};

typedef void add_fn(struct discovery *discovery, const char *path, const char *variable);

static void add_each(struct discovery *discovery, add_fn *add, const char *paths,
                     const char *variable)
{
    while (paths) {
        size_t length = os_path_list_first(paths);
        char *entry = text_copy_bytes(paths, length);
        char *path = NULL;

        if (entry)
            path = os_path_expand(entry);
        if (path)
            add(discovery, path, variable);
        else
            report(REPORT_NO_MEMORY, variable, "an entry", NULL);
        free(path);
        free(entry);
        if (!paths[length])
            return;
        paths += length + 1;
    }
}

static void add_file_or_library(struct discovery *discovery, const char *path, const char *variable)
{
    if (text_ends_with(path, discovery->extension))
        candidates_add_file(discovery->list, path);
    else
        candidates_add_library(discovery->list, path, variable);
}

static void add_path_list(struct discovery *discovery, const char *paths, const char *variable)
{
    if (paths)
        report(REPORT_SEARCHING, NULL, variable, "libraries");
    add_each(discovery, add_file_or_library, paths, variable);
}

static void add_folder(struct discovery *discovery, const char *path, const char *variable)
{
    (void)variable;
    if (*path)
        candidates_add_folder(discovery->list, path, discovery->extension);
}

static bool has_private_folder(const struct displaced *displaced)
{
    return displaced->path && strcmp(displaced->folder, os_register_folder(OS_DRIVERS)) != 0;
}

/* A folder that the displaced loader, if there is one, would have read too. */
static void add_own_folder(struct discovery *discovery, const char *path)
{
    const struct displaced *displaced = &discovery->displaced;
    struct folder_reading reading = {
        .extension = ".icd",
        .is_sorted = !displaced->path || displaced->is_numbered,
    };

    if (has_private_folder(displaced))
        reading.depth = PRIVATE_FOLDER_DEPTH;
    discovery->has_read_folder = true;
    candidates_read_folder(discovery->list, path, reading);
}

static void ignore_name(void *context, const char *name)
{
    (void)context, (void)name;
}

/* Where the system cannot say what a path is, it is a folder if it can be listed. */
static bool is_folder(const char *path)
{
    enum os_file_kind kind = os_file_kind(path);
    struct cause cause;

    return kind == OS_FILE_FOLDER ||
           (kind == OS_FILE_OTHER && os_folder_list(path, ignore_name, NULL, &cause));
}

/* An entry of OCL_ICD_VENDORS is a folder, an .icd file or a library. */
static void add_vendor(struct discovery *discovery, const char *entry, const char *variable)
{
    char *in_folder = NULL;

    if (is_folder(entry)) {
        add_own_folder(discovery, entry);
        return;
    }
    report(REPORT_SEARCHING, NULL, variable, "a driver");
    if (discovery->folder && text_ends_with(entry, ".icd") && os_path_name(entry) == entry)
        in_folder = text_join(discovery->folder, "/", entry);
    if (in_folder && os_file_kind(in_folder) != OS_FILE_MISSING)
        candidates_add_file(discovery->list, in_folder);
    else
        add_file_or_library(discovery, entry, variable);
    free(in_folder);
}

/* One path may hold the list's separator, so a value that names something as it stands is no list.
 */
static void add_vendors(struct discovery *discovery, const char *vendors)
{
    char *whole = os_path_expand(vendors);

    if (whole && os_file_kind(whole) != OS_FILE_MISSING)
        add_vendor(discovery, whole, "OCL_ICD_VENDORS");
    else
        add_each(discovery, add_vendor, vendors, "OCL_ICD_VENDORS");
    free(whole);
}

/* pip puts pocl-binary-distribution here, among the wheel's own libraries. */
static void add_wheel(struct discovery *discovery, const char *home)
{
    struct folder_reading reading = {.extension = ".icd",
                                     .is_sorted = discovery->displaced.is_numbered};
    struct candidates *list = discovery->list;
    size_t first = list->count;

    if (!home || !discovery->has_read_folder)
        return;

    char *folder = text_join(home, "/", ".libs");
    if (folder && os_file_kind(folder) != OS_FILE_MISSING)
        candidates_read_folder(list, folder, reading);
    for (size_t i = first; i < list->count; i++) {
        bare_name_take_beside(&list->items[i], list->items[i].source);
        list->items[i].is_extra = !discovery->displaced.reads_wheel;
    }
    free(folder);
}

static void add_sighting(void *list, enum os_sighting sighting, const char *place, const char *what,
                         const char *why)
{
    if (sighting == OS_SEARCHED)
        report(REPORT_SEARCHING, NULL, place, "libraries");
    else if (sighting == OS_FOUND)
        candidates_add_library(list, what, place);
    else if (sighting == OS_UNUSABLE)
        report(REPORT_ENTRY_UNUSABLE, place, what, why);
    else
        report(REPORT_ENTRY_OFF, place, what, why);
}

/* For the caller to free; NULL if `path` and `otherwise` are. */
static char *expand(const char *path, const char *otherwise)
{
    if (!path)
        path = otherwise;
    if (!path)
        return NULL;

    char *expanded = os_path_expand(path);
    if (!expanded)
        report(REPORT_NO_MEMORY, NULL, path, NULL);
    return expanded;
}

/* Settles what the entries from `first` on stand for, and whether the program would have had them.
 */
static void settle_usual(const struct discovery *discovery, size_t first)
{
    const struct displaced *displaced = &discovery->displaced;

    for (size_t i = first; i < discovery->list->count; i++) {
        struct candidate *candidate = &discovery->list->items[i];

        if (displaced->looks_beside)
            bare_name_take_beside(candidate, displaced->path);
        candidate->is_odd |= bare_name_settle(candidate, discovery->extension);
        candidate->is_extra = displaced->path && candidate->is_odd;
    }
}

static void settle_further(const struct discovery *discovery, size_t first)
{
    for (size_t i = first; i < discovery->list->count; i++) {
        bare_name_settle(&discovery->list->items[i], discovery->extension);
        discovery->list->items[i].is_extra = discovery->displaced.path != NULL;
    }
}

static void add_displaced(struct discovery *discovery)
{
    struct candidates *list = discovery->list;

    add_file_or_library(discovery, discovery->displaced.driver, "the program's own OpenCL library");
    for (size_t i = 0; i < list->count; i++) {
        char *name = text_copy("OpenCL");

        list->items[i].is_displaced = true;
        if (name) {
            free(list->items[i].name);
            list->items[i].name = name;
        }
    }
}

/* What any loader reads: the variables, or else the vendors folder. */
static void add_usual(struct discovery *discovery, const struct discover_options *options)
{
    struct candidates *list = discovery->list;

    add_path_list(discovery, options->filenames, "OCL_ICD_FILENAMES");
    for (size_t i = 0; i < list->count; i++)
        list->items[i].placed = true;
    if (options->vendors)
        add_vendors(discovery, options->vendors);
    else if (discovery->folder)
        add_own_folder(discovery, discovery->folder);
    settle_usual(discovery, 0);
}

static void add_further(struct discovery *discovery, const struct discover_options *options)
{
    size_t first = discovery->list->count;

    if (!options->vendors && !options->vendor_path) {
        if (has_private_folder(&discovery->displaced))
            add_folder(discovery, os_register_folder(OS_DRIVERS), NULL);
        add_each(discovery, add_folder, os_built_in_folders(), NULL);
    }
    add_each(discovery, add_folder, options->vendor_dirs, "CLSHIM_VENDOR_DIRS");
    os_register_list(OS_DRIVERS, add_sighting, discovery->list);
    settle_further(discovery, first);
}

static void put_extras_last(const struct discovery *discovery, const char *sort)
{
    const struct displaced *displaced = &discovery->displaced;
    bool keeps_order =
        displaced->path && !displaced->orders_by_devices && !displaced->is_numbered && !sort;
    struct candidates *list = discovery->list;

    for (size_t i = 0; i < list->count; i++) {
        struct candidate *candidate = &list->items[i];

        candidate->is_extra &= !candidate->placed;
        candidate->placed |= keeps_order && !candidate->is_extra;
        candidate->is_added = candidate->is_extra && displaced->path;
        candidate->rank = i;
        if (candidate->is_extra)
            candidate->rank += list->count;
    }
    candidates_sort(list);
}

/* A loader that reads only the system's folder has nothing to keep but its order. */
static void find_displaced(struct displaced *displaced, const struct discover_options *options)
{
    displaced_find(displaced, options->in_place_of);
    displaced->is_numbered |= options->is_numbered;
    if (!displaced->is_numbered || has_private_folder(displaced) || displaced->reads_wheel)
        return;
    free(displaced->path);
    free(displaced->folder);
    *displaced = (struct displaced){.driver = displaced->driver, .is_numbered = true};
}

void discover_drivers(const struct discover_options *options, struct candidates *list)
{
    struct discovery discovery = {.list = list, .extension = ".icd"};
    struct displaced *displaced = &discovery.displaced;
    char *folder = expand(options->vendor_path, os_register_folder(OS_DRIVERS));

    find_displaced(displaced, options);
    discovery.folder = folder;
    if (displaced->path && !options->vendor_path)
        discovery.folder = displaced->folder;
    if (displaced->path && options->vendors)
        report(REPORT_DISPLACED, NULL, displaced->path, options->vendors);
    else if (displaced->path)
        report(REPORT_DISPLACED, NULL, displaced->path, discovery.folder);
    if (displaced->driver)
        add_displaced(&discovery);
    add_usual(&discovery, options);
    add_wheel(&discovery, options->wheel);
    add_further(&discovery, options);
    namesakes_number(list);
    put_extras_last(&discovery, options->sort);
    free(folder);
    free(displaced->driver);
    free(displaced->path);
    free(displaced->folder);
}

void discover_layers(const struct discover_options *options, struct candidates *list)
{
    struct discovery discovery = {.list = list, .extension = ".lay"};
    char *folder = expand(options->layer_path, os_register_folder(OS_LAYERS));

    os_register_list(OS_LAYERS, add_sighting, list);
    if (folder)
        candidates_add_folder(list, folder, ".lay");
    if (!options->layer_path)
        add_folder(&discovery, os_built_in_layers(), NULL);
    add_path_list(&discovery, options->layers, "OPENCL_LAYERS");
    settle_usual(&discovery, 0);
    free(folder);
}
