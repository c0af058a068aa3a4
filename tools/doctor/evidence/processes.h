/* What can be seen of another process: its files, and how its circumstances differ from this
 * command's. On Windows that is only the files that it has mapped. */
#pragma once

#include "common/string_list.h"

struct process_files {
    struct strings mapped;   /* programs and libraries, as the process names them */
    struct strings replaced; /* those of them that have been removed or replaced since */
    struct strings nodes;    /* the devices that it has open, and that still exist */
};

/* Returns what went wrong, or NULL. */
const char *process_read_files(unsigned long id, struct process_files *files);

/* Where such a file is found from here. */
const char *process_path(unsigned long id, const char *file);

/* The file whose code lies at an address, or "" for code that was generated. Linux only. */
const char *process_code_at(unsigned long id, unsigned long long address);

/* Where that cannot be told, as on Windows, it is taken to. */
bool process_descends_from(unsigned long id, unsigned long ancestor);

/* When it started, and when a file was made or last changed, in seconds; 0 if that is unknown. */
double process_start_time(unsigned long id);
double process_file_time(const char *path);

struct difference {
    const char *aspect;        /* "user", "groups", "mounts", "runtimes", or a limit or variable */
    const char *theirs, *ours; /* NULL where there is none */
};

struct differences {
    struct difference *items;
    size_t count;
};

/* Of variables it compares only those that bear on OpenCL, since others may be secrets. */
struct differences process_differences(unsigned long id);
