/* What is known of a chosen launch, and its file in the folder, which is written again as more
 * becomes known. Only launch_file_gather calls the driver. One thread at a time may use one. */
#pragma once

#include "launch_call.h"
#include "launch_memory.h"

enum launch_stage {
    LAUNCH_WAITING, /* its inputs are not stored yet */
    LAUNCH_STARTED,
    LAUNCH_FINISHED,
    LAUNCH_FAILED,
    LAUNCH_REFUSED, /* it is not captured, and stays so */
};

enum {
    LAUNCH_LONGEST_NAME = 256
};

struct launch_device {
    cl_device_id id;
    char platform[LAUNCH_LONGEST_NAME], name[LAUNCH_LONGEST_NAME], version[LAUNCH_LONGEST_NAME];
    char driver[LAUNCH_LONGEST_NAME]; /* empty if it is not known */
    unsigned twin;
};

struct launch_file {
    enum launch_stage stage;
    uint64_t index; /* in the folder; 0 until it is first written */
    char *kernel;
    uint64_t number;
    struct launch_device device;
    cl_uint dimensions;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;
    struct recipe *recipe;
    size_t global_variable_size;
    struct launch_memory memory;
    cl_int error; /* of one that failed */
};

/* Fills in a zeroed one. Returns NULL, or why the launch cannot be captured. Free it either way. */
const char *launch_file_gather(struct launch_file *file, const struct launch_call *call);

/* Both do nothing once the launch is refused, as it is if its file cannot be written. */
void launch_file_write(struct launch_file *file, enum launch_stage stage);
void launch_file_refuse(struct launch_file *file, const char *reason);

void launch_file_free(struct launch_file *file);
