/* Runs the doctor's child once, and gathers what it says. */
#pragma once

#include "discovery/candidates.h"
#include "misses.h"
#include "report.h"

struct trial_platform {
    const char *name, *version;
    struct strings missing_functions;
};

struct trial_device {
    size_t platform; /* its index */
    size_t library;  /* in a run together, the index of its driver */
    const char *name, *type, *identity;
    const char *driver_version; /* NULL if the child did not get that far; and so is the next */
    const char *kernel;         /* how the test kernel fared, in words */
    unsigned long vendor_id;
    bool works;
};

/* What the library said, of the driver with that index. */
struct trial_report {
    struct report record;
    size_t library;
};

struct trial {
    const char
        *failure; /* how the child crashed or hung, and at which stage; NULL if it finished */
    bool timed_out;
    bool has_loaded;
    const char *path; /* of the library that was loaded, if it gave a platform */
    unsigned long load_ms;

    struct trial_platform *platforms;
    struct trial_device *devices;
    struct trial_report *reports;
    size_t platform_count, device_count, report_count;
    struct strings said; /* the last lines that it printed */
    struct misses misses;
};

/* The time that each stage is allowed. */
void trial_set_limit(unsigned milliseconds);

/* Finds this command's file anew, after a change of user or of mounts. */
void trial_find_own_program(void);

/* `mode` is one of trial_child.h. Ends the command if no child can be run. */
struct trial trial_run(const char *mode, const struct candidate *libraries, size_t count);

/* Its first report of that kind, or NULL. */
const struct report *trial_report(const struct trial *trial, enum report_kind kind);

/* Whether a report means that a driver was left out for another's sake; or for its own fault. */
bool trial_report_sets_aside(enum report_kind kind);
bool trial_report_refuses(enum report_kind kind);

bool trial_was_refused(const struct trial *trial);
size_t trial_working_devices(const struct trial *trial);
bool trial_has_gpu(const struct trial *trial);

/* Whether it finished, had a device, and the kernel worked on each. */
bool trial_is_good(const struct trial *trial);
