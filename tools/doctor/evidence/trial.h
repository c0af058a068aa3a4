/* Runs the doctor's child once, and gathers what it says. */
#pragma once

#include "discovery/candidates.h"
#include "doctor/report/facts.h"
#include "doctor/report/findings.h"
#include "probe/protocol.h"

enum {
    TRIAL_MOST_FINDINGS = 16
};

/* In a run together, what one of the drivers gave. */
struct share {
    struct fact *fact; /* the driver's, or NULL */
    size_t devices;
    bool is_set_aside; /* on purpose */
};

/* Set the first three as needed, and zero the rest. */
struct trial {
    const char *name;
    struct fact *fact;    /* the library's, which it fills in; or NULL */
    struct share *shares; /* for a run together: one for each library */

    const char *failure; /* NULL if the child finished */
    bool timed_out, was_refused, offers_nothing;
    bool is_unexplained; /* for its caller: it gave no device, and no cause was found */
    enum report_kind refusal;
    const char *missing; /* the library that it needs and that was not found */
    size_t devices, gpus, working;
    struct strings platforms, said;
    struct strings misses[PROBE_MISS_KINDS];

    /* Its caller completes these, and adds them. */
    struct finding findings[TRIAL_MOST_FINDINGS];
    size_t finding_count;

    /* How far it has got. */
    const struct candidate *libraries;
    size_t count, index;
    const char *stage;
    struct fact *platform, *device;
};

/* The time that each stage is allowed. */
void trial_set_limit(unsigned milliseconds);

/* `mode` is one of examine.h. Ends the command if no child can be run. */
void trial_run(struct trial *trial, const char *mode, const struct candidate *libraries,
               size_t count);

/* Whether it finished, had a device, and the kernel worked on each. */
bool trial_is_good(const struct trial *trial);
