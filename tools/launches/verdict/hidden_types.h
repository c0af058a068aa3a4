/* Compares memory whose declared type may not be what it holds. OpenCV, for one, declares every
 * matrix as bytes, and casts the pointer. */
#pragma once

#include "comparison.h"

/* Like comparison_of_elements, but as another type where both the kernel's code and the data show
 * that one. In doubt, it is the declared type. */
struct difference hidden_types_compare(const struct comparison *comparison,
                                       struct element declared);
