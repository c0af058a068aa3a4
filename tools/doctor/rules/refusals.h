/* Judges what the system refused a driver, and what the driver looked for in vain. */
#pragma once

#include "doctor/evidence/misses.h"
#include "doctor/report/findings.h"

/* The problem of a GPU's node that may not be opened. */
struct finding refusals_of_node(const struct barrier *barrier);

/* Whether the system said no, where otherwise a file was merely not there. */
bool refusals_is_firm(const struct miss *miss);

/* The first that is, or NULL. */
const struct miss *refusals_first_firm(const struct misses *misses);

/* A remark on one such miss, or the problem of its node. */
struct finding refusals_finding(const char *driver, const struct miss *miss);

/* Adds a finding for each kind of miss but `told`, which may be NULL. */
void refusals_add_all(const char *driver, const struct misses *misses, const struct miss *told,
                      bool needs_no_action);
