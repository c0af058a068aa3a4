/* Looks in a source for variables that keep their values from one launch to the next. A driver that
 * does not claim to support them may compile them all the same, and then say that there are none.
 */
#pragma once

#include <stdbool.h>

/* Macros are not expanded, so a variable that one declares is missed. */
bool globals_are_declared(const char *source);
