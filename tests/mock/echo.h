/* How a test program sees what reached the mock driver. The address query for MOCK_ECHO_NAME gives
 * the record. Once armed, the next call is written into it and returns the values below. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MOCK_ECHO_NAME "clEchoMOCK"

struct mock_echo {
    bool armed;
    bool succeed; /* report CL_SUCCESS instead of MOCK_STATUS */
    int slot;
    uint64_t args[16];
};

#define MOCK_STATUS(slot) (-0x1000 - (slot))
#define MOCK_POINTER(slot) ((void *)(uintptr_t)(0x7ABC0000 + 16 * (slot)))
