/* The device that a launch is run again on, reached through this loader as a program would.
 *
 * Throughout this folder, a function that returns a text returns NULL, or what went wrong. */
#pragma once

#include "api.h"
#include "launches/format/launch.h"

struct replay_device {
    struct api_table table;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* in order, and with profiling where the device has that */
    const char *platform, *name;
};

extern struct replay_device replay_device;

#define CL(name) API_IN(&replay_device.table, name)

/* Loads the drivers, and lists their devices. */
const char *replay_device_open(void);

/* Takes the launch's own device if that is there, and otherwise the first. */
const char *replay_device_choose(const struct launch *launch);
bool replay_device_is_own(const struct launch *launch);

/* NULL for success. The words last until the next call. */
const char *replay_device_failure(const char *function, cl_int status);
