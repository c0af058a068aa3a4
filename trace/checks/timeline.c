#include "timeline.h"

/* The command was queued at some moment of its call. The offset moves only as far as it must to
 * make that so, which keeps the call's own jitter out of the timeline and still follows drift. */
static void tie_clocks(struct timeline *timeline, const struct device_times *times,
                       const struct device_span *span)
{
    bool is_known = times->queued && times->queued <= times->start;
    uint64_t queued = times->start;

    if (is_known)
        queued = times->queued;

    int64_t least = (int64_t)(span->enqueued_ns - queued);
    int64_t most = (int64_t)(span->returned_ns - queued);
    if (!timeline->has_offset || timeline->offset_ns < least)
        timeline->offset_ns = least;
    else if (is_known && timeline->offset_ns > most)
        timeline->offset_ns = most;
    timeline->has_offset = true;
}

void timeline_convert(struct timeline *timeline, const struct device_times *times,
                      struct device_span *span)
{
    tie_clocks(timeline, times, span);
    span->start_ns = times->start + (uint64_t)timeline->offset_ns;
    if (times->start >= timeline->last_device_end && span->start_ns < timeline->last_end_ns)
        span->start_ns = timeline->last_end_ns;
    if (times->end > timeline->last_device_end) {
        timeline->last_device_end = times->end;
        timeline->last_end_ns = span->start_ns + span->duration_ns;
    }
}

void timeline_place(struct timeline *timeline, struct device_span *span)
{
    static _Atomic uint32_t last_track;
    unsigned lane = 0;

    while (lane < timeline->lane_count && timeline->lanes[lane].end_ns > span->start_ns)
        lane++;
    span->is_track_new = lane == timeline->lane_count;
    span->track = 0;
    if (!span->is_track_new)
        span->track = timeline->lanes[lane].track;
    else if (lane > 0)
        span->track = ++last_track;
    if (lane == TIMELINE_LANES)
        return;
    if (span->is_track_new)
        timeline->lane_count++;
    timeline->lanes[lane].track = span->track;
    timeline->lanes[lane].end_ns = span->start_ns + span->duration_ns;
}
