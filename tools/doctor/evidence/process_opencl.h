/* What a running process has of OpenCL: its loaders and drivers, and what has changed since. */
#pragma once

#include "common/binaries/binary.h"
#include "processes.h"

struct process_opencl {
    struct binary *loaders; /* those that can be read */
    size_t loader_count, loaders_mapped;
    struct strings drivers;
    struct strings replaced; /* loaders, drivers and unreadable files that have been replaced */
    struct strings open_nodes;
    double start_time; /* 0 if it is unknown */
    struct differences differences;
};

/* Returns NULL, or why the process cannot be examined. */
const char *process_opencl_read(unsigned long id, struct process_opencl *process);

/* Whether the file was made or changed after the process started. */
bool process_opencl_predates(const struct process_opencl *process, const char *path);
