/* Applies the user's choice of drivers or layers, before any library is opened. */
#pragma once

#include "candidates.h"
#include "selection.h"

/* Whether a glob names this candidate. */
bool by_name_matches(const char *pattern, const void *subject);

/* The same for a lasting exclusion, in which "pocl" also covers "pocl-2": which of the two gets the
 * plain name depends on the program's environment. */
bool by_name_disables(const char *pattern, const void *subject);

/* `wanted` is the value of `setting`. `disabled` lists further exclusions, which only an exact name
 * in `wanted` overrides. Either may be NULL. */
void by_name_select(struct candidates *list, const char *setting, const char *wanted,
                    const char *disabled);

/* Reports each glob of `setting` that has named no candidate. */
void by_name_report_unused(const struct candidates *list, const struct selection *selection,
                           const char *setting);
