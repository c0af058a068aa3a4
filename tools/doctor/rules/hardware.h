/* Sets what the drivers offer beside what the machine has. */
#pragma once

#include "doctor/evidence/tried_drivers.h"

enum hardware {
    HARDWARE_UNKNOWN, /* or the driver needs none */
    HARDWARE_ABSENT,
    HARDWARE_PRESENT,  /* and nothing was seen to be wrong with it */
    HARDWARE_AT_FAULT, /* a finding has said how */
};

/* For a driver that offers no device. */
enum hardware hardware_explain(const struct tried_driver *patient,
                               const struct tried_drivers *patients);

/* Reports each GPU that no driver offers. `registered` includes drivers that are switched off. */
void hardware_check_gpus(const struct tried_drivers *patients, const struct candidates *registered);

/* For when something is missing that a sandbox may be keeping out. */
void hardware_note_sandbox(void);

/* Adds the facts of the machine, and of this command. */
void hardware_describe(void);
