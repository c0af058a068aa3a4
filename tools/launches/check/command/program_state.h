/* Tells when a finding may be the rehearsal's own doing. A program of OpenCL C 2.0 can have global
 * variables. A capture does not hold their values, and each run of a rehearsal changes them. */
#pragma once

#include "launches/check/finding.h"
#include "launches/format/launch.h"

/* Takes each checked launch in turn. Returns NULL, or why its findings cannot be trusted. */
const char *program_state_doubt(const struct launch *launch, const struct finding_list *findings);
