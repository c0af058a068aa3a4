/* Finds a change to the variables that makes a driver work, by trying each that might. */
#pragma once

#include "tried_drivers.h"

struct cure {
    const char *variable;
    const char *before; /* NULL if it is unset */
    const char *command;
    const char *words; /* "without POCL_DEVICES=x" */
    bool gives_gpu;
};

bool variable_trials_find(const struct tried_driver *patient, struct cure *cure);
