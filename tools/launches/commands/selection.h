/* Opens a capture, and narrows it to the launches that --kernel and --launches take. */
#pragma once

#include "launches/verdict/summary.h"
#include "request.h"

/* Leaves in the archive only the chosen launches. A range goes by the numbers that reports give
 * them. For a request with a program, the capture has chosen already. Returns NULL, or what is
 * wrong. */
const char *selection_open(const struct request *request, const char *folder,
                           struct archive *archive, struct unexamined *unexamined);
