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

static void add_path_list(struct candidates *list, const char *paths, const char *extension,
                          const char *variable)
{
    if (paths)
        report(REPORT_SEARCHING, NULL, variable, "libraries");
    while (paths) {
        const char *end = strchr(paths, PLATFORM_LIST_SEPARATOR);
        char *path = end ? text_copy_bytes(paths, (size_t)(end - paths)) : text_copy(paths);

        if (path)
            add_file_or_library(list, path, extension, variable);
        else
            report(REPORT_NO_MEMORY, variable, "an entry", NULL);
        free(path);
        paths = end ? end + 1 : NULL;
    }
}

/* OCL_ICD_VENDORS is a folder, an .icd file or a library. */
static void add_vendors(struct candidates *list, const char *vendors, const char *folder)
{
    char *in_folder = NULL;

    if (platform_file_kind(vendors) == PLATFORM_FILE_FOLDER) {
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

void discover_drivers(const struct discover_options *options, struct candidates *list)
{
    const char *folder =
        options->vendor_path ? options->vendor_path : platform_register_folder(PLATFORM_DRIVERS);

    add_path_list(list, options->filenames, ".icd", "OCL_ICD_FILENAMES");
    for (size_t i = 0; i < list->count; i++)
        list->items[i].placed = true;

    if (options->vendors)
        add_vendors(list, options->vendors, folder);
    else if (folder)
        candidates_add_folder(list, folder, ".icd");
}

void discover_layers(const struct discover_options *options, struct candidates *list)
{
    const char *folder =
        options->layer_path ? options->layer_path : platform_register_folder(PLATFORM_LAYERS);

    if (folder)
        candidates_add_folder(list, folder, ".lay");
    add_path_list(list, options->layers, ".lay", "OPENCL_LAYERS");
}
