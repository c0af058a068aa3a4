/* The event that the program gets for a launch whose outputs are still to be read. It is that of
 * a marker behind the reads, so that nothing which waits for the launch can change or free its
 * memory too soon. Asked for its type, its times or its error, it answers for the launch. */
#pragma once

#include "api.h"

void stand_ins_add_hooks(void);

/* The program is about to get its first reference to the marker. */
void stand_ins_add(cl_event marker, cl_event launched);
