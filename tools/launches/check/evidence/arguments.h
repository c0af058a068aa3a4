/* What a finding needs to know of an argument that is memory: its name and its elements. Asking may
 * cost a build, so ask only once there is something to explain. */
#pragma once

#include "launches/check/finding.h"
#include "launches/worker/types.h"
#include "zones.h"

struct argument_type {
    size_t size; /* of an element */
    bool is_padding[TYPES_LARGEST_STRUCTURE];
};

/* The result lasts until the next call. */
const struct argument_type *argument_type(const struct zones *zones, size_t argument);

/* A finding about these places of a zone, for the argument that they are closest to. */
struct finding argument_finding(const struct zones *zones, const struct zone *zone,
                                struct byte_range places, enum finding_kind kind);
