/* What a helper process tells the process that started it. clshim-probe, the doctor's child and a
 * replay's all speak this.
 *
 * A message is a line: PROBE_MARK, its kind and a number, and three fields, each after a tab and
 * with its control characters escaped. Drivers may print too. */
#pragma once

#define PROBE_MARK "clshim-probe "

enum probe_kind {
    PROBE_STAGE = 'S',    /* about to begin: the driver's index; words such as "loading" */
    PROBE_REPORT = 'R',   /* the library's report: its kind; what, cause, where */
    PROBE_LOADED = 'L',   /* the milliseconds that it took; the driver's path */
    PROBE_PLATFORM = 'P', /* name, version, the functions that it lacks */
    PROBE_COUNTS = 'C',   /* a platform of the last stage's driver: its GPUs, CPUs, all devices */
    PROBE_DEVICE = 'D',   /* of the last platform: the bits of its type; name, type, identity */
    PROBE_VARIABLE = 'V', /* the name of one that a driver has read */
    PROBE_LIBRARY = 'Y',  /* the path of one that is loaded */
    PROBE_KERNEL = 'K',  /* on the last device: whether it counts as working; the result in words */
    PROBE_DETAILS = 'T', /* of the last device: its vendor's id; the driver's version */
    PROBE_MISS = 'M',   /* a file that a driver could not have: an enum probe_miss; its name, why */
    PROBE_SAID = 'O',   /* never sent: a line that is no message, which a driver has printed */
    PROBE_LAUNCH = 'N', /* in a replay, about to begin: its place in the folder; kernel, number */
    PROBE_DIFFERENCE = 'X', /* an argument's index; its name, and the facts as JSON */
    PROBE_VERDICT = 'E',    /* on a launch: an enum verdict; some words */
    PROBE_FINISHED = 'F',
};

enum probe_miss {
    PROBE_MISS_UNLOADABLE, /* a library that is there, and does not load */
    PROBE_MISS_LIBRARY,
    PROBE_MISS_PROGRAM,
    PROBE_MISS_CREATE,
    PROBE_MISS_OPEN,
    PROBE_MISS_KINDS,
};

/* A helper gets two arguments for each driver: a hexadecimal sum of its wish and of these, and its
 * library. */
enum {
    PROBE_WISH_MASK = 3,
    PROBE_IS_SECOND_COPY = 4,
    PROBE_IS_DISPLACED = 8,
};

enum {
    PROBE_FIELDS = 3,
    PROBE_LONGEST_LINE = 8192,
    PROBE_DEFAULT_TIMEOUT_MS = 10000,
};

struct probe_message {
    enum probe_kind kind;
    unsigned long number;
    const char *fields[PROBE_FIELDS]; /* NULL is sent as "" */
};
