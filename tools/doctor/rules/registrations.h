/* Judges how drivers are registered: files that loaders pass over, drivers that nothing registers
 * or that a variable hides, and registrations that name the wrong place. */
#pragma once

#include "doctor/evidence/tried_drivers.h"
#include "settings.h"

/* A listener for what the library says while it reads the settings and finds drivers. */
void registrations_note_report(const struct report *record);

void registrations_check(const struct settings *settings, const struct candidates *registered);

/* Improves the finding for a driver whose library was not found. */
void registrations_mend(const struct tried_driver *patient, struct finding *finding);
