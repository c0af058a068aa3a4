/* Records the buffers, images, SVM allocations, samplers and queues that the program makes. Each
 * function passes over a NULL handle. */
#pragma once

#include "api.h"

void objects_add_hooks(void);

/* For the generated hooks. `properties` may name memory that another API writes to. */
void objects_add_buffer(cl_mem buffer, const cl_ulong *properties, cl_mem_flags flags, size_t size,
                        const void *host_pointer);
void objects_add_image(cl_mem image, const cl_ulong *properties, cl_mem_flags flags,
                       const cl_image_desc *form, const void *host_pointer);
void objects_add_sampler(cl_sampler sampler);
void objects_add_queue(cl_command_queue queue, cl_device_id device);
