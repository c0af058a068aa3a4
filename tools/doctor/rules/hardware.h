/* Sets what the drivers offer beside what the machine has. */
#pragma once

#include "advice.h"
#include "doctor/evidence/machine.h"

enum hardware {
    HARDWARE_UNKNOWN, /* or the driver needs none */
    HARDWARE_ABSENT,
    HARDWARE_PRESENT,  /* and nothing was seen to be wrong with it */
    HARDWARE_AT_FAULT, /* a finding has said how */
};

/* For a driver that offers no device. */
enum hardware hardware_explain(const struct situation *situation,
                               const struct tried_driver *driver);

/* Whether this trial, or any driver's, has a device that may be this GPU. `vendor` may be NULL. */
bool hardware_is_in_trial(const struct gpu *gpu, const struct trial *trial,
                          const struct vendor *vendor);
bool hardware_is_offered(const struct gpu *gpu, const struct tried_drivers *drivers);

/* Whether a GPU of a known maker is offered by no driver. */
bool hardware_has_idle_gpu(const struct tried_drivers *drivers);

/* How to get a vendor's missing nodes. */
const char *hardware_advice_for_nodes(const struct vendor *vendor);
