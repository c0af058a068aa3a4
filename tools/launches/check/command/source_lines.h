/* Asks Oclgrind for the source line of each finding, within a limit of time. */
#pragma once

#include "launches/check/report/check_report.h"
#include "launches/format/archive.h"

void source_lines_find(const struct archive *archive, struct check_report *report);
