/* Which bytes of a launch's memory are unset. A capture knows those that nothing has written, and
 * which launch may have written the others last. Only a rehearsal of that launch shows what it left
 * unset, so each keeps that in the scratch folder for those that follow. */
#pragma once

#include "byte_ranges.h"
#include "launches/format/launch.h"

/* For the caller to free. What a launch that was not rehearsed has left counts as set. */
struct byte_ranges unset_memory_before(const char *scratch, const struct memory *memory);

/* `file` is the number of the launch's file, and `memory` its piece. */
void unset_memory_keep(const char *scratch, uint64_t file, size_t memory,
                       const struct byte_ranges *left_unset);
