/* Keeps the launches at fault, each as a capture of its own. */
#pragma once

#include "launches/check/report/check_report.h"
#include "launches/format/archive.h"

/* The first goes in `folder`, which is new, and a few more in folders within that. */
void reproducers_keep(const struct archive *archive, const char *folder,
                      struct check_entries *findings);
