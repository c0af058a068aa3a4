/* Puts the commands of one queue on the host's timeline, in lanes within which none overlap. */
#pragma once

#include "formats/format.h"

enum {
    TIMELINE_LANES = 32 /* a command that fits none of them gets a lane to itself */
};

/* A zeroed one is ready. One thread at a time may use it. */
struct timeline {
    int64_t offset_ns; /* from the device's clock to the host's */
    bool has_offset;
    uint64_t last_device_end, last_end_ns;
    unsigned lane_count;
    struct {
        uint64_t end_ns;
        uint32_t track;
    } lanes[TIMELINE_LANES];
};

/* By the device's clock. `queued` is 0 if it is not known. */
struct device_times {
    cl_ulong queued, start, end;
};

/* Sets the span's start from the device's times. */
void timeline_convert(struct timeline *timeline, const struct device_times *times,
                      struct device_span *span);

/* Sets its track. */
void timeline_place(struct timeline *timeline, struct device_span *span);
