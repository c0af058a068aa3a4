/* Tries drivers and layers in child processes, and judges what comes of it. */
#pragma once

#include "doctor/evidence/tried_drivers.h"

/* `all` are those that are registered, whether or not they are chosen. */
struct tried_drivers doctor_drivers(const struct candidates *drivers, const struct candidates *all);
void doctor_layers(const struct candidates *layers);

/* Adds the facts of a driver that is not tried. */
void doctor_pass_over(const struct candidate *driver, const char *verdict);
