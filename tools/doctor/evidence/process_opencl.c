#include "process_opencl.h"

#include "common/binaries/reader.h"
#include "doctor/knowledge/vendors.h"
#include "origin.h"
#include "pool_array.h"

static void take_file(struct process_opencl *process, unsigned long id, const char *file,
                      bool is_replaced)
{
    struct binary binary;
    bool is_read = !binary_open(&binary, process_path(id, file));
    bool is_loader = origin_is_loader_name(file) || (is_read && binary.is_loader);
    bool is_driver =
        !is_loader && (vendors_of_library(file) || (is_read && binary_is_driver(&binary)));

    binary.path = file;
    process->loaders_mapped += is_loader;
    if (is_loader && is_read)
        *POOL_APPEND(process->loaders, process->loader_count) = binary;
    if (is_driver)
        strings_add(&process->drivers, file);
    if (is_replaced && (is_loader || is_driver || !is_read))
        strings_add(&process->replaced, file);
}

const char *process_opencl_read(unsigned long id, struct process_opencl *process)
{
    struct process_files files = {0};
    const char *fault = process_read_files(id, &files);

    if (fault)
        return fault;
    for (size_t i = 0; i < files.mapped.count; i++)
        take_file(process, id, files.mapped.items[i],
                  strings_have(&files.replaced, files.mapped.items[i]));
    process->open_nodes = files.nodes;
    process->start_time = process_start_time(id);
    process->differences = process_differences(id);
    return NULL;
}

bool process_opencl_predates(const struct process_opencl *process, const char *path)
{
    return process->start_time > 0 && process_file_time(path) > process->start_time;
}
