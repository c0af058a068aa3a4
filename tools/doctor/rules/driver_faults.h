/* Judges each driver and layer by its trial alone: why it crashes, fails or offers no device. */
#pragma once

#include "advice.h"

void driver_faults_check(const struct situation *situation);
void driver_faults_check_layer(const struct candidate *layer, const struct trial *trial);

/* For a driver that only clshim's settings leave out, where programs get another loader. */
void driver_faults_check_left_out(const struct candidate *driver, const struct trial *trial);

/* Adds the remark, if any, for what the library said of a driver's place among the others. */
void driver_faults_note_company(const struct candidate *driver, const struct report *report);
