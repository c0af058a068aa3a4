/* Compares what a replayed launch left in its memory with what was captured, and tells each
 * argument that differs. */
#pragma once

#include "kernel_run.h"
#include "launches/verdict/elements.h"

const char *judge_launch(const struct kernel_run *run, struct tolerance tolerance, bool *differs);
