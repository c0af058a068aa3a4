/* What this system's glibc adds to a search, which depends on its version, its build and the
 * processor. The dynamic linker itself is asked, once, by starting this command again. */
#pragma once

#include "linux/search_order.h"

/* Fills in the rules' subfolders and default folders, and what $LIB and $PLATFORM stand for. What
 * default folders they had stay if the linker tells of none. */
void linker_defaults_apply(struct search_rules *rules);
