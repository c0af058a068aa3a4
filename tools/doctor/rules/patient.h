/* A driver that the doctor has tried alone. */
#pragma once

#include "doctor/evidence/knowledge.h"
#include "trial.h"

struct patient {
    const struct candidate *candidate;
    const struct vendor *vendor; /* NULL if it is unknown */
    const char *file;            /* that its registration comes to */
    const char *switch_off;      /* the command that disables it and no other */
    struct trial trial;
};

struct patients {
    struct patient *items;
    size_t count;
};

/* The facts of each of its devices in turn, from NULL to NULL. */
const struct fact *patient_next_device(const struct patient *patient, const struct fact *device);
