/* The hooks that keep track of memory, samplers and queues. */
#pragma once

void hooks_add_generated(void);
void hooks_add_memory(void);
