/* The system that the command runs on, and the GPUs that it has. */
#pragma once

#include "common/string_list.h"

enum distribution {
    DISTRIBUTION_DEBIAN,
    DISTRIBUTION_UBUNTU,
    DISTRIBUTION_FEDORA,
    DISTRIBUTION_ARCH,
    DISTRIBUTION_SUSE,
    DISTRIBUTION_OTHER,
};

enum sandbox {
    SANDBOX_NONE,
    SANDBOX_CONTAINER,
    SANDBOX_FLATPAK,
    SANDBOX_SNAP,
    SANDBOX_STEAM,
};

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

/* The files that another process has mapped, as it names them; and those among them that have since
 * been replaced. Returns what went wrong, or NULL. */
const char *machine_process_files(unsigned long id, struct strings *files,
                                  struct strings *replaced);

/* Where such a file is found from here. */
const char *machine_process_path(unsigned long id, const char *file);

/* Gives this command the variables with which that process started. False if they are not known. */
bool machine_adopt_variables(unsigned long id);
