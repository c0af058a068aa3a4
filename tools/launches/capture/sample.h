/* Chooses the launches of --launches sample: the first two of each kernel and shape, and then ever
 * rarer ones. Call it with the lock of known.h held. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each number is a hash. A launch that is passed over is counted as such. */
bool sample_takes(uint64_t kernel, uint64_t shape);
