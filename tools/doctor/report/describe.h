/* Puts evidence into the facts as it is, with no judgement. */
#pragma once

#include "common/binaries/binary.h"
#include "doctor/evidence/joint_trials.h"
#include "doctor/evidence/machine.h"
#include "doctor/evidence/processes.h"
#include "facts.h"
#include "settings.h"

void describe_machine(void);
void describe_settings(const struct settings *settings);
void describe_variable(const char *name, const char *value);
void describe_loader(const struct binary *loader, const char *why, bool wins);
void describe_differences(struct fact *parent, const struct differences *differences);

void describe_drivers(const struct tried_drivers *drivers, const struct joint_trials *together);
void describe_untried_driver(const struct candidate *driver, const char *verdict);
void describe_layer(const struct candidate *layer, const struct trial *trial);

/* Says what became of a driver, which has been described, in the user's program. */
void describe_driver_in_program(const struct tried_driver *driver, const char *fate);

/* What "no problem" covers, for the report's first line. */
void describe_scope(const char *examined);

/* "Intel GPU 0000:00:02.0 (8086:9b41, module i915)" */
const char *describe_gpu(const struct gpu *gpu);

/* The versions of OpenCL that a loader does not wholly have, up to `newest`, such as 220. */
struct strings describe_lacks(const struct binary *loader, int newest);

/* The signals whose handlers a driver changed. */
struct strings describe_signals(const struct trial *trial);
