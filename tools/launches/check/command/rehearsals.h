/* Has workers rehearse each launch of a folder, and puts what they find in the report. */
#pragma once

#include "launches/check/report/check_report.h"
#include "launches/commands/follow.h"

/* Returns NULL, or why the rest could not be checked. */
const char *rehearsals_run(const struct archive *archive, struct follow_place place,
                           struct check_report *report);
