/* Runs a program with the capture layer. */
#pragma once

#include "common/child.h"
#include "request.h"

/* `folder` must be absent or empty. Returns NULL, or why the program was not run. */
const char *record_program(const struct request *request, const char *folder,
                           struct ending *ending);
