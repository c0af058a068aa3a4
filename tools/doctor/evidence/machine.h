/* The system that the command runs on, and the GPUs that it has. */
#pragma once

#include "common/string_list.h"
#include "doctor/knowledge/sandboxes.h"
#include "doctor/knowledge/vendors.h"

struct gpu {
    const char *place;     /* its bus address, device node or name */
    unsigned maker, model; /* PCI ids; 0 if unknown */
    const char *module;    /* the kernel's driver; "" if it has none, and NULL if that is unknown */
    struct gpu *next;
};

struct machine {
    const char *os, *kernel;
    enum distribution distribution;
    enum sandbox sandbox;
    bool is_wsl;
    bool lists_all_gpus; /* of those on the PCI bus */
    struct gpu *gpus;
};

const struct machine *machine_get(void);

/* The version of a kernel module that is loaded, or NULL. */
const char *machine_module_version(const char *module);

/* The variables that this command has, as NAME=value. */
struct strings machine_variables(void);

/* The name of a package for this driver that the package manager's own lists have, or NULL. */
const char *machine_package_for(const struct vendor *vendor);

/* The host's copy of a file, if a sandbox shows one; or NULL. */
const char *machine_hosts_copy(const char *path);

/* A folder in which this user can make temporary files, or NULL. */
const char *machine_writable_folder(void);

/* Whether the kernel has made a render node that this process's /dev does not show. */
bool machine_has_hidden_nodes(void);
