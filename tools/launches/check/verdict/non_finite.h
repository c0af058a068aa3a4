/* Finds a launch that makes a NaN or an infinity from finite inputs. */
#pragma once

#include "launches/check/evidence/zones.h"
#include "launches/check/finding.h"

/* After the run with zeros. Fills in the note if it returns true. */
bool non_finite_find(const struct zones *zones, struct finding *note);
