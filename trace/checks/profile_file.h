/* Keeps a copy of the profile in CLSHIM_PROFILE_FOLDER, mapped, so that it outlasts the process.
 * totals/ledger.h has the format. One thread at a time may call these. Without the setting, or if
 * the file cannot be made, they do nothing. */
#pragma once

#include "totals/totals.h"

void profile_file_update(struct totals_row *row);
void profile_file_set_missed(uint64_t missed);
void profile_file_set_printed(void);

/* A child gets a file of its own. */
void profile_file_after_fork_in_child(void);
