#include "discover.h"

#include "report.h"

#include <stdlib.h>

static void add_file_or_library(struct candidates *list, const char *path, const char *extension,
                                const char *variable)
{
    if (text_ends_with(path, extension))
        candidates_add_file(list, path);
    else
        candidates_add_library(list, path, variable);
}

typedef void add_fn(struct candidates *list, const char *path, const char *extension,
                    const char *source);

static void add_each(struct candidates *list, add_fn *add, const char *paths, const char *extension,
                     const char *source)
{
    while (paths) {
        size_t length = platform_list_first(paths);
        char *entry = text_copy_bytes(paths, length);
        char *path = entry ? platform_path_expand(entry) : NULL;

        if (path)
            add(list, path, extension, source);
        else
            report(REPORT_NO_MEMORY, source, "an entry", NULL);
        free(path);
        free(entry);
        paths = paths[length] ? paths + length + 1 : NULL;
    }
}

static void add_path_list(struct candidates *list, const char *paths, const char *extension,
                          const char *variable)
{
    if (paths)
        report(REPORT_SEARCHING, NULL, variable, "libraries");
    add_each(list, add_file_or_library, paths, extension, variable);
}

static void add_folder(struct candidates *list, const char *path, const char *extension,
                       const char *source)
{
    (void)source;
    if (*path)
        candidates_add_folder(list, path, extension);
}

static void ignore_name(void *context, const char *name)
{
    (void)context, (void)name;
}

/* Where the system cannot say what a path is, it is a folder if it can be listed. */
static bool is_folder(const char *path)
{
    enum platform_file_kind kind = platform_file_kind(path);
    struct platform_cause cause;

    return kind == PLATFORM_FILE_FOLDER ||
           (kind == PLATFORM_FILE_OTHER && platform_folder_list(path, ignore_name, NULL, &cause));
}

/* OCL_ICD_VENDORS is a folder, an .icd file or a library. */
static void add_vendors(struct candidates *list, const char *vendors, const char *folder)
{
    char *in_folder = NULL;

    if (is_folder(vendors)) {
        candidates_add_folder(list, vendors, ".icd");
        return;
    }
    report(REPORT_SEARCHING, NULL, "OCL_ICD_VENDORS", "a driver");
    if (folder && text_ends_with(vendors, ".icd") && text_file_name(vendors) == vendors)
        in_folder = text_join(folder, "/", vendors);
    if (in_folder && platform_file_kind(in_folder) != PLATFORM_FILE_MISSING)
        candidates_add_file(list, in_folder);
    else
        add_file_or_library(list, vendors, ".icd", "OCL_ICD_VENDORS");
    free(in_folder);
}

static void add_sighting(void *list, enum platform_sighting sighting, const char *place,
                         const char *what, const char *why)
{
    if (sighting == PLATFORM_SEARCHED)
        report(REPORT_SEARCHING, NULL, place, "libraries");
    else if (sighting == PLATFORM_FOUND)
        candidates_add_library(list, what, place);
    else
        report(sighting == PLATFORM_UNUSABLE ? REPORT_ENTRY_UNUSABLE : REPORT_ENTRY_OFF, place,
               what, why);
}

/* For the caller to free; NULL if `path` and `otherwise` are. */
static char *expand(const char *path, const char *otherwise)
{
    const char *chosen = path ? path : otherwise;
    char *expanded = chosen ? platform_path_expand(chosen) : NULL;

    if (chosen && !expanded)
        report(REPORT_NO_MEMORY, NULL, chosen, NULL);
    return expanded;
}

void discover_drivers(const struct discover_options *options, struct candidates *list)
{
    char *folder = expand(options->vendor_path, platform_register_folder(PLATFORM_DRIVERS));
    char *vendors = expand(options->vendors, NULL);

    add_path_list(list, options->filenames, ".icd", "OCL_ICD_FILENAMES");
    for (size_t i = 0; i < list->count; i++)
        list->items[i].placed = true;

    if (vendors)
        add_vendors(list, vendors, folder);
    else if (folder && !options->vendors)
        candidates_add_folder(list, folder, ".icd");
    if (!options->vendors && !options->vendor_path)
        add_each(list, add_folder, platform_built_in_folders(), ".icd", NULL);
    add_each(list, add_folder, options->vendor_dirs, ".icd", "CLSHIM_VENDOR_DIRS");
    platform_register_list(PLATFORM_DRIVERS, add_sighting, list);
    free(vendors);
    free(folder);
}

void discover_layers(const struct discover_options *options, struct candidates *list)
{
    char *folder = expand(options->layer_path, platform_register_folder(PLATFORM_LAYERS));

    platform_register_list(PLATFORM_LAYERS, add_sighting, list);
    if (folder)
        candidates_add_folder(list, folder, ".lay");
    add_path_list(list, options->layers, ".lay", "OPENCL_LAYERS");
    free(folder);
}
