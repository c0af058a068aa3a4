/* Copies of a launch's memory on the device, each between two pads, and a kernel that is given
 * them. A place in a zone is counted from the start of its first pad.
 *
 * A function that returns a text returns NULL, or what went wrong. */
#pragma once

#include "launches/check/byte_ranges.h"
#include "launches/check/messages.h"
#include "launches/worker/kernel_run.h"

/* The launch that is rehearsed. */
struct subject {
    const struct launch *launch;
    struct byte_ranges *unset; /* for each piece of its memory */
};

/* Close it either way. */
const char *subject_open(struct subject *subject, const struct launch *launch);
void subject_close(struct subject *subject);

enum {
    ZONES_USUAL_PAD = 256 * 1024
};

struct layout {
    size_t pad;

    /* Each argument gets a zone, even those that share memory, and nothing in it is unset.
     * Otherwise each piece of memory gets the zone with its index. */
    bool is_apart;

    /* If they are apart, this argument gets no pads and keeps its unset bytes, so that a simulator
     * sees its faults. */
    const struct argument *bare;
};

struct zone {
    size_t memory, offset, size; /* the part of the launch's memory that it stands for */
    size_t pad;                  /* 0 for an image */
    struct byte_ranges unset;    /* as places */
    unsigned char *sent, *got;   /* pads and all, before and after a run */
};

struct zones {
    const struct subject *subject;
    struct layout layout;
    struct zone *items;
    size_t count;

    struct launch padded; /* the subject's, with the zones for its memory */
    struct kernel_run run;
    bool are_given;
};

/* What is to be sent starts as the launch's input between zeros. Close them either way. */
const char *zones_open(struct zones *zones, const struct subject *subject, struct layout layout);
void zones_close(struct zones *zones);

const char *zones_send(struct zones *zones, size_t zone);
const char *zones_fetch(const struct zones *zones, size_t zone);

/* Runs the kernel on what has been sent, and gives up waiting after `limit_ms` unless that is 0. */
enum fate zones_run(struct zones *zones, uint64_t limit_ms, const char **fault);

/* All the places of a zone, and those between its pads. */
struct byte_range zone_whole(const struct zone *zone);
struct byte_range zone_inside(const struct zone *zone);

/* The place that an argument points to. */
size_t zones_start_of(const struct zones *zones, size_t argument);

/* The argument that a place belongs to, or else lies closest to. */
size_t zones_argument_at(const struct zones *zones, const struct zone *zone, size_t place);
