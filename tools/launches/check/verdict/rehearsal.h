/* All that is done to check one launch: examining it in as many layouts as it takes. */
#pragma once

#include "examination.h"

/* Returns NULL, or why the launch could not be checked. `file` is the number of the launch's. The
 * caller frees the result's findings. */
const char *rehearsal_judge(const struct subject *subject, uint64_t file,
                            struct examination *result);
