/* Judges a running process by what it has loaded, and by what has changed since it started. */
#pragma once

#include "advice.h"
#include "doctor/evidence/adoption.h"
#include "doctor/evidence/process_opencl.h"

void running_process_check_files(const struct process_opencl *process, const char *name);
void running_process_check_adoption(const struct adoption *adoption, const char *name);

/* For devices that work in a trial as that process, and that the process itself does not have. */
void running_process_check_devices(const struct situation *situation,
                                   const struct process_opencl *process,
                                   const struct strings *policies, const char *name);

/* Says how it differs from this command. */
void running_process_check_differences(const char *subject, const struct differences *differences,
                                       bool needs_no_action);
