/* The child process of a replay.
 *
 * It speaks probe/protocol.h. */
#pragma once

#include "launches/verdict/verdict.h"
#include "probe/protocol.h"

int command_rerun(char **args);
