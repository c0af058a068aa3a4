/* The event that the program gets for a launch whose outputs are still to be read. It is that of
 * the last read, so that nothing which waits for the launch can change or free its memory too soon.
 * Asked for its type, its times or its error, it answers for the launch. */
#pragma once

#include "api.h"

void stand_ins_add_hooks(void);

/* Returns the event for the program, with a reference of its own. The two may be the same. */
cl_event stand_ins_give(cl_event last, cl_event launched);
