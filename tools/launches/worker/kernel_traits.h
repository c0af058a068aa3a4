/* The traits of a stored launch's kernel. */
#pragma once

#include "launches/format/launch.h"
#include "launches/verdict/traits.h"

/* All are false for a program that has no source. Answers are kept. */
struct traits kernel_traits_of(const struct launch *launch);
